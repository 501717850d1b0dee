"""Work that no request waits for. A job is a `django_tasks` task, and the queue is that library's table.

    from clubhouse.registry.background import Job, Nightly

    @task(queue_name="upkeep")
    def clear_old_scorecards() -> None: ...

    registry.jobs.append(Job(clear_old_scorecards, gettext_lazy("Clearing old scorecards"), Nightly(time(4))))

`clear_old_scorecards.enqueue()` adds a row in the caller's transaction, so the job exists only if its cause does.

1. `starter.py`, a thread in the site, queues each timed job for its next time, and starts `clubhouse work QUEUE` when
   a queue has work. So an idle site has no extra process, and a large job's memory is given back.
2. `worker.py` is that process. One at a time has a queue, however many servers there are, so a job that it finds
   marked as running was killed. It runs that one again: every job must be safe to repeat.
3. A job that raises has failed. It is not tried again, and `history.py` reports it until a later run succeeds.

Jobs that are due and have the same arguments are run as one. The queues are named in `settings.TASKS`.
"""
