"""The instance as flat arrays, each constraint's plain meaning, and the solution checker."""
