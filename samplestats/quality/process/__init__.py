"""How a process varies: the estimates behind control charts and capability."""
