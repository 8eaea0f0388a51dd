# One image for the services, the commands, the JobManager and the TaskManagers.
# Its context is the repository's root, after `mvn package`.
FROM scratch AS package
ADD tools/package/target/rebate-*.tar.gz /

FROM flink:2.2.1-java17
COPY --from=package /rebate-* /opt/rebate/
COPY conf/flink-cluster.yaml /opt/flink/conf/config.yaml
USER root
# Rebate needs Java 25. Both images keep Java in this folder.
RUN rm -r /opt/java/openjdk
COPY --from=eclipse-temurin:25-jre /opt/java/openjdk /opt/java/openjdk
# A new volume takes its owner from this folder.
RUN install -d -o flink -g flink /var/lib/rebate
ENV PATH=/opt/rebate/bin:$PATH
# The user flink, as a number so that Kubernetes can tell that it is not root.
USER 9999:9999
# The base image's entry point rewrites config.yaml.
ENTRYPOINT []
CMD ["rebate", "--help"]
