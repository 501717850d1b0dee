"""Fragments of a page that update by themselves, rendered once per change whatever the audience.

To make one:

1. Describe it with a `feeds.Feed`: how to read its subjects' versions, and how to render one.
2. Give it a view that checks access as any other does, then returns `answers.answer(request, topic)`. A refusal
   that goes through `answers.withdrawn` takes the fragment off the viewer's page.
3. In the page, include `clubhouse/partials/live.html` with `frame` (from `feeds.current_frame`) and `live_url`, and
   include `live_scripts.html` in its head. Give its rows ids. Once its subject is over, give any
   element in it `data-finished`, and the page stops saying "Live".

A browser first asks that view for a stream. Under `clubhouse serve`, `route.py` takes the request over once the view
has let it in, and `hub.py` feeds it. Anywhere else, or if the stream fails, the browser polls the same view.
"""
