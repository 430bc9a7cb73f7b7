"""What regulators and believed edges add to the search: activities, and a second opinion."""
