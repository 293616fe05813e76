package dev.lading.operator;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lading.resource.AutoLoadSpec;
import dev.lading.resource.SparkSpec;
import dev.lading.storage.Locations;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes a run's pod a driver of Spark. Its settings and the pattern for its executors travel in its
 * annotations, as the resource does. It owns the executors, so that they cannot outlive it.
 */
record SparkPods(AutoLoad resource, SparkSpec spark, String job) {
  /** The chart makes this account, and lets it create pods, only where it is asked to. */
  static final String ACCOUNT = "lading-spark";

  private static final String SETTINGS = "lading.dev/spark-settings";
  private static final String TEMPLATE = "lading.dev/spark-executor";
  private static final String SETTINGS_FOLDER = "/etc/lading/spark";
  private static final String TEMPLATE_FOLDER = "/etc/lading/executor";
  private static final String TEMPLATE_FILE = "pod.yaml";
  private static final String SHARED_FOLDER = "/etc/lading/shared";
  private static final int OVERHEAD_MEBIBYTES = 128;

  PodTemplateSpec driver(PodTemplateSpec run) {
    List<Mount> mounts = new ArrayList<>(ownClaim());
    mounts.add(Mount.annotation("spark", SETTINGS_FOLDER, "spark-defaults.conf", SETTINGS));
    mounts.add(Mount.annotation("executor", TEMPLATE_FOLDER, TEMPLATE_FILE, TEMPLATE));
    return new PodTemplateSpecBuilder(run)
        .editMetadata()
        .addToAnnotations(SETTINGS, settings(run.getSpec().getContainers().get(0).getImage()))
        .addToAnnotations(TEMPLATE, executor(run.getSpec()))
        .endMetadata()
        .editSpec()
        .withServiceAccountName(ACCOUNT)
        .withAutomountServiceAccountToken(true)
        .addAllToVolumes(mounts.stream().map(Mount::volume).toList())
        .editFirstContainer()
        .addAllToVolumeMounts(mounts.stream().map(Mount::volumeMount).toList())
        .addAllToEnv(address())
        .addToEnv(
            field("LADING_POD", "metadata.name"),
            new EnvVar("SPARK_CONF_DIR", SETTINGS_FOLDER, null),
            // Kubernetes would expand $(NAME).
            new EnvVar("LADING_STAGING", staging().replace("$", "$$"), null))
        .endContainer()
        .endSpec()
        .build();
  }

  private String settings(String image) {
    int mebibytes =
        1024 * Integer.parseInt(requireNonNullElse(spark.memory(), "2Gi").replace("Gi", ""));
    Map<String, Object> settings = new TreeMap<>();
    settings.put("master", "k8s://");
    settings.put("authenticate", true);
    settings.put("network.crypto.enabled", true);
    settings.put("executor.instances", requireNonNullElse(spark.executors(), 2));
    settings.put("executor.cores", requireNonNullElse(spark.cores(), 1));
    // Their sum is the pod's limit, from which the launcher sizes the heap and DuckDB.
    settings.put("executor.memory", (mebibytes - OVERHEAD_MEBIBYTES) + "m");
    settings.put("executor.memoryOverhead", OVERHEAD_MEBIBYTES + "m");
    settings.put("kubernetes.namespace", resource.namespace());
    settings.put("kubernetes.container.image", image);
    settings.put("kubernetes.driver.pod.name", "${env:LADING_POD}");
    settings.put("kubernetes.executor.disableConfigMap", true);
    settings.put("kubernetes.executor.podTemplateFile", TEMPLATE_FOLDER + "/" + TEMPLATE_FILE);
    // A line break in the name of an image must not start a setting of its own.
    return settings.entrySet().stream()
        .map(
            each ->
                "spark."
                    + each.getKey()
                    + "="
                    + each.getValue().toString().replaceAll("[\\s\\\\]", "")
                    + "\n")
        .collect(joining());
  }

  /** The run's pod with no secrets and no token, nor a claim if staging is in a bucket. */
  private String executor(PodSpec run) {
    AutoLoadSpec spec = resource.getSpec();
    List<Mount> mounts = new ArrayList<>(ownClaim());
    mounts.add(Mount.scratch("scratch", "/tmp"));
    if (spec.claimName() != null && !Locations.isUrl(staging())) {
      mounts.add(Mount.claim("root", spec.root(), spec.claimName()));
    }
    PodSpec pod =
        new PodSpecBuilder(run)
            .withServiceAccountName(ACCOUNT)
            .withVolumes(mounts.stream().map(Mount::volume).toList())
            .editFirstContainer()
            .withArgs()
            .withEnv(address())
            .withResources(null)
            .withVolumeMounts(mounts.stream().map(Mount::volumeMount).toList())
            .endContainer()
            .build();
    return Serialization.KUBERNETES.asYaml(
        new PodBuilder()
            .withNewMetadata()
            .addToLabels(spec.pod().labels())
            .addToLabels("lading.dev/executor-of", job)
            .addToAnnotations(spec.pod().annotations())
            .endMetadata()
            .withSpec(pod)
            .build());
  }

  private String staging() {
    String own = spark.claimName() == null ? spark.staging() : SHARED_FOLDER;
    return requireNonNullElse(own, Locations.join(resource.getSpec().root(), ".staging"));
  }

  private List<Mount> ownClaim() {
    return spark.claimName() == null
        ? List.of()
        : List.of(Mount.claim("shared", SHARED_FOLDER, spark.claimName()));
  }

  /** Pods find each other by address, since no Service gives them names. */
  private static List<EnvVar> address() {
    return List.of(
        field("SPARK_LOCAL_IP", "status.podIP"), field("SPARK_LOCAL_HOSTNAME", "status.podIP"));
  }

  private static EnvVar field(String name, String path) {
    return new EnvVarBuilder()
        .withName(name)
        .withNewValueFrom()
        .withNewFieldRef("v1", path)
        .endValueFrom()
        .build();
  }
}
