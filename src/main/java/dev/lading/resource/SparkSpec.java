package dev.lading.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The executors that a run's pod starts, as Spark's driver, once a table needs Spark. */
public record SparkSpec(
    @JsonPropertyDescription("How many executor pods to start. Default: 2.") @Min(1) @Max(1000)
        @Nullable Integer executors,
    @JsonPropertyDescription(
            "The processors of each, which is how many files it reads at once. Default: 1.")
        @Min(1)
        @Max(256)
        @Nullable Integer cores,
    @JsonPropertyDescription("The memory of each, in whole GiB. Default: 2Gi.")
        @Pattern("^[1-9][0-9]{0,3}Gi$")
        @Nullable String memory,
    @JsonPropertyDescription(
            "A ReadWriteMany claim for the files that the driver and the executors hand each other. Default: they go below root.")
        @Size(max = 253)
        @Pattern(AutoLoadSpec.OBJECT_NAME)
        @Nullable String claimName,
    @JsonPropertyDescription(
            "A bucket's URL for those files, in place of a claim. Executors then mount no volume.")
        @Size(max = 1024)
        @Pattern("^(s3a?|gs|abfss?)://.+$")
        @Nullable String staging) {}
