"""The parts of migration 0002. They use nothing of the application, whose code will change."""
