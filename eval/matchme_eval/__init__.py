"""Does a teammate pick what people pick? Pick logs, measures, simulations and reports."""
