"""Running a competition. Every write opens a `Roster`, changes it, and stores it."""
