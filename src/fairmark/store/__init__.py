"""What grading and marking have decided, kept in one SQLite file in results/."""
