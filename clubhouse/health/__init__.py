"""The site looking after itself. It is a Django app of its own, so that backups can leave its table out.

`apps.py` sets the times of the jobs. `checks/` has the parts of the health page, and `watch.py` tells the admins.
"""
