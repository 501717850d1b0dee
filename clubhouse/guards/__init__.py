"""What stands between the site and the open internet: headers, limits, and secrets kept out of the log."""
