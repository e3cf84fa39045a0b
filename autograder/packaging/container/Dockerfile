# Built by compose.yaml, from the top of a clone.
FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-venv \
    && rm -r /var/lib/apt/lists \
    && python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 PIP_NO_CACHE_DIR=1
WORKDIR /opt/rlcourse

# The libraries come before our own code, so that a new lesson does not fetch them again.
# PyTorch's CPU build comes from its own index, and what it needs from the usual one.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
    print(*project['dependencies'], *project['optional-dependencies']['instructor'], sep='\n')" \
    > /opt/requirements.txt \
    && pip install --constraint constraints.txt --requirement /opt/requirements.txt \
    && pip install --constraint constraints.txt --no-deps torch --index-url "$TORCH_INDEX" \
    && pip install --constraint constraints.txt torch

COPY README.md LICENSE ./
COPY notebooks notebooks
COPY rlcourse rlcourse
COPY autograder autograder
COPY solutions solutions
# Student code runs as another user, who may read the code, but not the solutions or the course.
RUN pip install --constraint constraints.txt --editable ".[instructor]" \
    && python -m compileall -q rlcourse autograder \
    && chmod -R a+rX,go-w . \
    && chmod 700 solutions \
    && mkdir --mode 700 /host \
    && mkdir --parents /opt/venv/etc/jupyter \
    && echo '{"ServerApp": {"ip": "0.0.0.0", "allow_root": true, "port_retries": 0}}' \
    > /opt/venv/etc/jupyter/jupyter_server_config.json \
    && MPLCONFIGDIR=/root/.cache/rlcourse/matplotlib python -c "import matplotlib.pyplot"

# Jupyter's keys need a disk that keeps modes, so they stay out of the home folder.
ENV HOME=/host/rlcourse-teaching XDG_CACHE_HOME=/root/.cache JUPYTER_DATA_DIR=/root/jupyter
WORKDIR /host/rlcourse-teaching
ENTRYPOINT ["python", "-Pm", "autograder.packaging.container.entry"]
CMD ["bash"]
