"""What every layer needs: the task, errors, storage, progress, hardware and statistics."""
