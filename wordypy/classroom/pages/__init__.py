"""The sheets and pages that are written from a class's record."""
