"""What happens at a set time: reminders, scheduled questions, check-ins and the digest."""
