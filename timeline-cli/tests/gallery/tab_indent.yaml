tracks:
	- type: signal
