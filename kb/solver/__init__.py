"""ASP programs, and running them in clingo."""
