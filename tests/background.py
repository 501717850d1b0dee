"""Running background jobs in the test's own process, which alone can see its transaction."""

from django.conf import settings

from clubhouse.background.worker import run_next_job

# Only a browser is sent to a progress page: `client.post(address, form, headers=AS_A_BROWSER)`.
AS_A_BROWSER = {"Accept": "text/html"}


def run_jobs():
    """Run every job that is due, and those that they queue. Says how many there were."""
    count = 0
    while any(run_next_job(queue) for queue in settings.TASKS["default"]["QUEUES"]):
        count += 1
    return count


def finished(client, response):
    """From a request that was sent to the progress page, the view's own answer. A redirect is not followed."""
    assert response.status_code == 302
    assert response["Location"].startswith("/jobs/"), "It did not go to the background."
    run_jobs()
    page = client.get(response["Location"])
    if page.status_code == 302:
        return client.get(page["Location"])
    return client.get(page.context["address"])
