"""What each special case of the hand-written grammar wins."""
