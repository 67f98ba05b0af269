package io.tidewatch.system.containers;

import io.tidewatch.events.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The sandbox's query, submitted by Spark 4's own client in cluster mode. The driver is its own executor, and takes Spark's jars from the node. */
record SparkInPods(String namespace, String name, Path state) {
    private static final String SUBMIT =
            "java -Xmx600m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.home=/tmp --add-opens=java.base/{java.lang,java.nio,sun.nio.ch}=ALL-UNNAMED"
                    + " --class-path '/spark/*' org.apache.spark.deploy.SparkSubmit";

    void submit() throws IOException {
        Path controls = Lab.sharedDirectory(state, name);
        Files.copy(Lab.checkout("sandbox/spark-job/target/job.jar"), controls.resolve("job.jar"));
        // In place of the entry point of Spark's image, whose first argument is the word "driver".
        Files.writeString(
                controls.resolve("pod.yaml"),
                pod(
                        "spark-kubernetes-driver",
                        "exec " + SUBMIT
                                + " --conf spark.driver.bindAddress=$SPARK_DRIVER_BIND_ADDRESS --deploy-mode client \"$@\""));
        List<String> command = new ArrayList<>(List.of(
                SUBMIT,
                "--master k8s://https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT --deploy-mode cluster --name",
                name));
        Map.of(
                        "kubernetes.namespace", namespace,
                        "kubernetes.container.image", "flink:1.20",
                        "kubernetes.driver.podTemplateFile", "/state/" + name + "/pod.yaml",
                        "kubernetes.driver.master", "local",
                        "kubernetes.driver.request.cores", "50m",
                        "kubernetes.driver.label.team", "web",
                        "kubernetes.submission.waitAppCompletion", "false",
                        "sql.warehouse.dir", "/tmp/warehouse",
                        "sql.streaming.metricsEnabled", "true",
                        "sql.streaming.checkpointLocation", "/state/" + name + "/checkpoints")
                .forEach((key, value) -> command.add("--conf spark." + key + "=" + value));
        command.add(
                "--class io.tidewatch.sandbox.sparkjob.SteeredJob local:///state/%1$s/job.jar structured /state/%1$s"
                        .formatted(name));
        Lab.apply(pod("client", String.join(" ", command)));
    }

    /** Any image with Java will do. */
    private String pod(String container, String script) {
        return """
                apiVersion: v1
                kind: Pod
                metadata: { name: %s-client, namespace: %s }
                spec:
                  serviceAccountName: flink
                  restartPolicy: Never
                  volumes: [{ name: state, hostPath: { path: %s } }, { name: spark, hostPath: { path: %s } }]
                  containers:
                    - name: %s
                      image: flink:1.20
                      workingDir: /tmp
                      env: [{ name: SPARK_HOME, value: /tmp }]
                      command: [bash, -c, %s]
                      volumeMounts: [{ name: state, mountPath: /state }, { name: spark, mountPath: /spark }]
                """.formatted(
                name, namespace, state, Lab.checkout("sandbox/spark-4.3/target/lib"), container, Json.write(script));
    }

    void fail(String why) throws IOException {
        Files.move(Files.writeString(state.resolve(name + "/why"), why), state.resolve(name + "/fail"));
    }

    void delete() {
        Lab.kubectl("delete pod --namespace=" + namespace, "--selector=spark-app-name=" + name);
    }
}
