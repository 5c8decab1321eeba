"""All of Redis: queues, planning jobs, robots and events. No Flask and no model."""
