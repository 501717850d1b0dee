"""Who is told what about cards and competitions. The words are in `matches/working/notices/`."""
