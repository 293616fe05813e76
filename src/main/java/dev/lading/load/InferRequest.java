package dev.lading.load;

import dev.lading.project.Format;
import dev.lading.project.ProjectRequest;
import dev.lading.project.WriteStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Which files to write table YAML for.
 *
 * @param input a file, or a folder of files
 * @param domain by default, the name of the files' folder
 * @param table by default, each file's name without its stamp
 * @param outputDir where the domain's folder goes, if not in the project
 */
public record InferRequest(
    ProjectRequest project,
    String input,
    @Nullable String domain,
    @Nullable String table,
    @Nullable String outputDir,
    WriteStrategy.@Nullable Type write,
    @Nullable Format format,
    @Nullable String rowTag,
    boolean clean) {}
