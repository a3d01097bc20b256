"""The web book: `python -m tools.site` writes it to site/."""
