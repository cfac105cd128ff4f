FROM debian:12 AS build
WORKDIR /source
COPY . .
RUN ./run --version && cpack --config build/CPackConfig.cmake -B /package

FROM debian:12-slim
COPY --from=build /package/*.deb /tmp/
RUN apt-get update && apt-get install --yes --no-install-recommends /tmp/*.deb && rm -r /tmp/*.deb /var/lib/apt/lists
USER terrablock
WORKDIR /var/lib/terrablock
VOLUME /var/lib/terrablock
EXPOSE 25565 8123
ENTRYPOINT ["terrablock"]
CMD ["--help"]
