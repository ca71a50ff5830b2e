"""Pick logs: from files and records to columns of picks."""
