"""The pages of markers and registrations."""
