"""The join link: making it, asking for a sign-in through it, and an admin's answers."""
