"""Charts as data, and their geometry. The templates in `templates/charts` turn that into SVG."""
