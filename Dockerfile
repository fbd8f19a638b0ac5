# The image of a Dataflow worker. Its Python must be the launcher's, and its Beam that of constraints.txt.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM} AS beam

FROM python:${PYTHON}-slim
COPY . /tmp/redraft
RUN pip install --no-cache-dir --constraint /tmp/redraft/constraints.txt '/tmp/redraft[gcp,s3]' && rm -r /tmp/redraft
# For synthetic English errors.
RUN python -m spacy download en_core_web_sm
COPY --from=beam /opt/apache/beam /opt/apache/beam
ENTRYPOINT ["/opt/apache/beam/boot"]
