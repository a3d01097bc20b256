"""What maintainers and instructors run, as `python -m tools.NAME` from the project's root."""
