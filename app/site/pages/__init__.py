"""What each page shows: functions from a snapshot and a request's arguments to facts."""
