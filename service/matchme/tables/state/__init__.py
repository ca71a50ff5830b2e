"""What a table is: seats, events and views. Nothing here waits or saves."""
