package dev.lading.operator;

import dev.lading.report.Text;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one Event for each resource and reason, with the latest message and a count. */
record Events(KubernetesClient client) {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);

  void announce(AutoLoad resource, Notice notice, Instant now) {
    LOG.info("{}/{}: {}", resource.namespace(), resource.name(), Text.printable(notice.message()));
    String name = Labels.childName(resource, notice.reason().toLowerCase(Locale.ROOT));
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    var events = client.v1().events().inNamespace(resource.namespace());
    try {
      Event earlier = events.withName(name).get();
      Event event = earlier == null ? first(resource, name, time) : earlier;
      event.setType(notice.type());
      event.setReason(notice.reason());
      event.setMessage(Text.shorten(notice.message(), 1024));
      event.setLastTimestamp(time);
      event.setCount(event.getCount() + 1);
      if (earlier == null) {
        events.resource(event).create();
      } else {
        events.resource(event).update();
      }
    } catch (KubernetesClientException e) {
      // The status has the same facts, so a lost Event must not hold up a run.
      LOG.warn("Cannot record the Event {}: {}", name, e.getMessage());
    }
  }

  private static Event first(AutoLoad resource, String name, String time) {
    return new EventBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion(resource.getApiVersion())
        .withKind(resource.getKind())
        .withNamespace(resource.namespace())
        .withName(resource.name())
        .withUid(resource.uid())
        .endInvolvedObject()
        .withNewSource(Labels.LADING, null)
        .withFirstTimestamp(time)
        .withCount(0)
        .build();
  }
}
