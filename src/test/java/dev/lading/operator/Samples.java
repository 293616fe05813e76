package dev.lading.operator;

import dev.lading.resource.AutoLoadSpec;
import dev.lading.resource.RunSummary;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatusBuilder;
import java.time.Instant;
import java.util.List;

/** Resources, and what Kubernetes would make of their Jobs. */
final class Samples {
  static final Instant CREATED = Instant.parse("2026-05-01T10:01:00Z");
  static final Policy POLICY =
      new Policy("lading:1", List.of("registry.test/data/*"), List.of("loader", "finance/payroll"));
  static final String ON_A_CLAIM = "root: /data\nclaimName: data\n";

  private Samples() {}

  static AutoLoad autoLoad(String name, String spec) {
    AutoLoad resource = new AutoLoad();
    resource.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace("test")
            .withName(name)
            .withUid("uid-of-" + Labels.digest(name))
            .withGeneration(1L)
            .withCreationTimestamp(CREATED.toString())
            .build());
    resource.setSpec(spec(spec));
    return resource;
  }

  static AutoLoadSpec spec(String yaml) {
    return Serialization.KUBERNETES.unmarshal(yaml, AutoLoadSpec.class);
  }

  static RunSummary summary(long rowsLoaded, String error) {
    return new RunSummary(
        rowsLoaded == 0 ? 0 : 1, 0, 0, rowsLoaded, 0, 0, List.of(), 0, 0, List.of(), error);
  }

  static Pod podOf(Job job, Instant created, PodStatus status) {
    return new PodBuilder()
        .withNewMetadataLike(job.getSpec().getTemplate().getMetadata())
        .withNamespace(job.getMetadata().getNamespace())
        .withName(job.getMetadata().getName() + "-" + created.getEpochSecond())
        .withCreationTimestamp(created.toString())
        .endMetadata()
        .withSpec(job.getSpec().getTemplate().getSpec())
        .withStatus(status)
        .build();
  }

  static PodStatus waiting(String reason, String message) {
    return status("Pending", new ContainerStateBuilder().withNewWaiting(message, reason).build());
  }

  static PodStatus running() {
    return status("Running", new ContainerStateBuilder().withNewRunning().endRunning().build());
  }

  static PodStatus exited(int exitStatus, RunSummary summary) {
    return exited(exitStatus, exitStatus == 0 ? "Completed" : "Error", summary.toMessage());
  }

  static PodStatus exited(int exitStatus, String reason, String message) {
    return status(
        exitStatus == 0 ? "Succeeded" : "Failed",
        new ContainerStateBuilder()
            .withNewTerminated()
            .withExitCode(exitStatus)
            .withReason(reason)
            .withMessage(message)
            .endTerminated()
            .build());
  }

  static JobStatus failedJob(String reason) {
    return new JobStatusBuilder()
        .addNewCondition()
        .withType("Failed")
        .withStatus("True")
        .withReason(reason)
        .endCondition()
        .build();
  }

  private static PodStatus status(String phase, ContainerState state) {
    return new PodStatusBuilder()
        .withPhase(phase)
        .addNewContainerStatus()
        .withName(JobFactory.CONTAINER)
        .withState(state)
        .endContainerStatus()
        .build();
  }
}
