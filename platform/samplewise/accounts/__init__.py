"""Users, teams, roles, invitations and API tokens."""
