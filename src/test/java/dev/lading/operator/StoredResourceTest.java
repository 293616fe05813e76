package dev.lading.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.lading.resource.Manifest;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Resources as earlier releases left them in a cluster. Never make one again: mend the product. A
 * release adds its own with {@code -Dstore=VERSION}.
 */
class StoredResourceTest {
  private static final Path STORED = Path.of("src/test/stored");

  static Stream<Path> releases() {
    return Stream.of(STORED.toFile().listFiles())
        .map(release -> release.toPath().resolve("autoload.yaml"));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyFieldIsStillInTheModelAndTheCrd(Path file) throws IOException {
    JsonNode stored = new YAMLMapper().readTree(file.toFile());
    JsonNode again = new YAMLMapper().readTree(Serialization.KUBERNETES.asYaml(read(file)));
    JSONSchemaProps schema =
        CrdGenerator.generate().getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema();

    for (String part : List.of("spec", "status")) {
      assertKept(part, stored.get(part), again.path(part), schema.getProperties().get(part));
    }
    assertThat(Manifest.read(file)).usingRecursiveComparison().isEqualTo(read(file).getSpec());
  }

  @ParameterizedTest
  @MethodSource("releases")
  void controllerRepeatsNoRunAndGoesOnWithTheNextSlot(Path file) throws IOException {
    AutoLoad resource = read(file);
    AutoLoadStatus stored = resource.getStatus();
    Instant slot = stored.nextScheduleTime();

    assertThat(plan(resource, slot.minusSeconds(1)).status().runs()).isEqualTo(stored.runs());
    RunStatus next = plan(resource, slot).status().runs().get(0);
    assertThat(next.scheduledTime()).isEqualTo(slot);
    assertThat(next.number()).isEqualTo(stored.runs().get(0).number() + 1);
  }

  @Test
  @EnabledIfSystemProperty(named = "store", matches = ".+")
  void store() throws IOException {
    Simulation cluster =
        new Simulation(
            """
            domains: [sales]
            tables: [sales.orders]
            transforms: [finance.*]
            loader: native
            afterLoad: keep
            onChange: replace
            clean: true
            options: {region: "007"}
            connection:
              type: jdbc
              options: {url: "jdbc:postgresql://warehouse/analytics"}
              secretOptions: {password: {name: warehouse, key: password}}
            metadataFrom: [{configMap: tables, path: load/sales}]
            schedule: 0 * * * *
            timeZone: Europe/Paris
            retries: 1
            pod: {serviceAccountName: loader, resources: {requests: {memory: 2Gi}}}
            """);
    cluster.advance(Duration.ofHours(1));
    cluster.succeed();
    cluster.request("again");
    cluster.pod(Samples.exited(3, Samples.summary(0, "orders.csv was refused.")));
    Path release = Files.createDirectories(STORED.resolve(System.getProperty("store")));
    Files.writeString(
        release.resolve("autoload.yaml"),
        Serialization.KUBERNETES.asYaml(cluster.resource),
        StandardOpenOption.CREATE_NEW);
  }

  /** The API server would prune a field that the CRD lacks. */
  private static void assertKept(
      String path, JsonNode stored, JsonNode again, JSONSchemaProps schema) {
    assertThat(schema).as(path + " in the CRD").isNotNull();
    if (stored.isValueNode()) {
      assertThat(again).as(path).isEqualTo(stored);
    }
    for (int index = 0; stored.isArray() && index < stored.size(); index++) {
      assertKept(
          path + "." + index, stored.get(index), again.path(index), schema.getItems().getSchema());
    }
    stored.forEachEntry(
        (key, value) ->
            assertKept(
                path + "." + key,
                value,
                again.path(key),
                schema.getAdditionalProperties() == null
                    ? schema.getProperties().get(key)
                    : schema.getAdditionalProperties().getSchema()));
  }

  private static Plan plan(AutoLoad resource, Instant now) {
    return new Planner(resource, Observed.of(List.of(), List.of()), Samples.POLICY, now).plan(null);
  }

  private static AutoLoad read(Path file) throws IOException {
    return Serialization.KUBERNETES.unmarshal(Files.readString(file), AutoLoad.class);
  }
}
