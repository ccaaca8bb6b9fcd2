"""ODK Collect and other OpenRosa clients: devices, the forms that they fetch and the interviews that they send."""
