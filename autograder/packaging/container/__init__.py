"""The instructor's container. `compose.yaml` builds the Dockerfile here, which starts `entry`."""
