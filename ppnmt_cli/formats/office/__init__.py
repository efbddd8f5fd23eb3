"""Word, PowerPoint and Excel, which share their container and their runs of formatted text."""
