"""What the process does once: access, logs, the live socket and static files."""
