FROM python:3.14-slim
COPY . /source
RUN pip install --no-cache-dir /source && useradd --create-home tablext
USER tablext
WORKDIR /home/tablext
EXPOSE 8765
HEALTHCHECK --interval=10s --start-period=20s \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/api/health')"]
ENTRYPOINT ["tablext"]
CMD ["serve", "--host", "0.0.0.0"]
