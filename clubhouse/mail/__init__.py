"""The queue that all email leaves from. It is a Django app of its own, so that backups can leave its tables out.

    def write_reminder(mail: QueuedMail) -> Letter | None: ...

    REMINDER = MailKind("reminder", gettext_lazy("A reminder"), write_reminder)
    registry.add_mail_kinds(REMINDER)                                     # in `ready()`
    queue_mail(REMINDER, [(entry.member_id, str(entry.pk)) for entry in entries])  # in the cause's transaction

A row says only who a mail is for and what it is about. Its kind words it at the moment of sending, or says that it is
no longer wanted, and it goes to the address that the member has then. So the table holds no password link.

`queue.py` adds and drops mail, and `sender.py` is the job that sends it. `messages.py` makes the headers, `retries.py`
decides when to try again, `troubles.py` has the reasons in words, and `state.py` says how the queue is doing.
"""
