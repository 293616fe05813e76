package dev.lading.operator;

import static dev.lading.operator.Samples.exited;
import static dev.lading.operator.Samples.running;
import static dev.lading.operator.Samples.summary;
import static dev.lading.operator.Samples.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.operator.RunStatus.Phase;
import dev.lading.resource.RunSummary;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a status says of a run, for each thing that can befall its pod. */
class RunOutcomeTest {
  private final Simulation sales = new Simulation("");

  @Test
  void theSummaryReachesTheStatusAndTheEvents() {
    RunSummary summary =
        new RunSummary(2, 0, 1, 40, 3, 1, List.of("sales.orders: added a"), 0, 0, List.of(), null);

    sales.pod(exited(0, summary));

    assertThat(sales.run().summary()).isEqualTo(summary);
    assertThat(sales.resource.getStatus().lastSuccessTime()).isEqualTo(sales.now);
    assertThat(sales.events)
        .containsExactly("RunStarted", "SchemaChanged", "RowsRejected", "RunSucceeded");
  }

  @ParameterizedTest
  @CsvSource({"2, InvalidConfiguration", "3, FileRefused"})
  void aFailureThatNoRetryMendsStalls(int exitStatus, String reason) {
    sales.pod(exited(exitStatus, summary(0, "orders.csv is cut short.")));

    assertThat(sales.run().cause()).isEqualTo(new Cause(reason, "orders.csv is cut short."));
    assertThat(sales.conditions()).contains("Ready=False " + reason, "Stalled=True " + reason);
    assertThat(sales.resource.getStatus().lastSuccessTime()).isNull();
  }

  @Test
  void aScheduledResourceStaysReadyThroughAFailedRun() {
    Simulation hourly = new Simulation("schedule: 0 * * * *");
    hourly.request("now");
    hourly.pod(exited(3, summary(0, "no")));

    assertThat(hourly.conditions())
        .containsExactly("Ready=True Scheduled", "LastRunSucceeded=False FileRefused");
  }

  @Test
  void retriesAddUp() {
    sales.pod(exited(1, summary(10, "The warehouse is down.")));
    assertThat(sales.run().phase()).isEqualTo(Phase.PENDING);
    assertThat(sales.run().cause().message()).isEqualTo("The warehouse is down.");

    sales.pod(exited(0, summary(5, null)));
    assertThat(sales.run().summary().rowsLoaded()).isEqualTo(15);
    assertThat(sales.run().summary().error()).isNull();
    assertThat(sales.run().cause()).isNull();
  }

  @Test
  void anEvictedPodIsNotTheEndOfItsRun() {
    sales.pod(
        new PodStatusBuilder(exited(3, summary(0, "no")))
            .addNewCondition()
            .withType("DisruptionTarget")
            .withStatus("True")
            .withReason("EvictionByEvictionAPI")
            .endCondition()
            .build());

    assertThat(sales.run().phase()).isEqualTo(Phase.PENDING);
    assertThat(sales.run().cause().reason()).isEqualTo("EvictionByEvictionAPI");
  }

  @Test
  void aKillForMemorySaysWhatToRaise() {
    sales.pod(exited(137, "OOMKilled", null));
    sales.failJob("BackoffLimitExceeded");

    assertThat(sales.conditions()).contains("Stalled=True OOMKilled");
    assertThat(sales.run().cause().message()).contains("spec.pod.resources.limits.memory");
  }

  @Test
  void aCrashShowsTheLastLineOfTheLog() {
    sales.pod(exited(1, "Error", "starting\nError: no such option\n"));

    assertThat(sales.run().cause().message())
        .isEqualTo("Its pod ended with status 1. Error: no such option");
  }

  @Test
  void aPodWithNoNodeSaysWhy() {
    sales.pod(
        new PodStatusBuilder()
            .addNewCondition()
            .withType("PodScheduled")
            .withStatus("False")
            .withReason("Unschedulable")
            .withMessage("persistentvolumeclaim \"data\" not found")
            .endCondition()
            .build());

    assertThat(sales.resource.getStatus().condition("Ready").orElseThrow().message())
        .endsWith("is pending. persistentvolumeclaim \"data\" not found");
  }

  @Test
  void theDeadlineKeepsWhatThePodWasStuckOn() {
    sales.pod(waiting("ContainerCreating", null));
    assertThat(sales.run().cause()).isNull();
    sales.pod(waiting("ImagePullBackOff", "Back-off pulling image"));
    assertThat(sales.conditions()).contains("Ready=False ImagePullBackOff");

    sales.pods.clear();
    sales.settle();
    sales.failJob("DeadlineExceeded");

    assertThat(sales.run().cause().reason()).isEqualTo("DeadlineExceeded");
    assertThat(sales.run().cause().message()).endsWith("Before that: Back-off pulling image");
    assertThat(sales.events).containsExactly("RunStarted", "RunDelayed", "RunFailed");
  }

  @Test
  void aSidecarDoesNotKeepTheRunAlive() {
    PodStatus status = running();
    status.getContainerStatuses().get(0).setName("proxy");
    status.getContainerStatuses().addAll(exited(0, summary(4, null)).getContainerStatuses());

    sales.pod(status);
    assertThat(sales.run().phase()).isEqualTo(Phase.SUCCEEDED);

    sales.request("next");
    assertThat(sales.launched).hasSize(2);
  }
}
