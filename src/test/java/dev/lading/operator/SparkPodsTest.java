package dev.lading.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkPodsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          root: /data, claimName: c, spark: {}                    | /data/.staging     | true
          root: "s3://lake", spark: {claimName: c}                | /etc/lading/shared | true
          root: "s3://lake", spark: {}                            | s3://lake/.staging | false
          root: /data, claimName: c, spark: {staging: "gs://a/b"} | gs://a/b           | false
          """)
  void executorsMountAClaimOnlyIfStagingIsOnOne(String spec, String staging, boolean claimed) {
    AutoLoad resource = Samples.autoLoad("sales", "---\n{" + spec + "}");
    PodTemplateSpec run =
        new PodTemplateSpecBuilder()
            .withNewMetadata()
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withImage("lading:1")
            .endContainer()
            .endSpec()
            .build();

    PodTemplateSpec driver = new SparkPods(resource, resource.getSpec().spark(), "job").driver(run);

    assertThat(driver.getSpec().getContainers().get(0).getEnv())
        .contains(new EnvVar("LADING_STAGING", staging, null));
    String executor = driver.getMetadata().getAnnotations().get("lading.dev/spark-executor");
    assertThat(executor.contains("persistentVolumeClaim")).isEqualTo(claimed);
  }
}
