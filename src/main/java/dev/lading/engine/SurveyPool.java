package dev.lading.engine;

import dev.lading.infer.Evidence;
import dev.lading.infer.Pooling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The whole surveys of more files than there is room for. Neighbours that read alike share the sum
 * of their evidence. Others are never joined, since the first file to prove a spelling sets it.
 */
final class SurveyPool {
  private final List<Survey> surveys = new ArrayList<>();
  private int firstOfSum;
  private @Nullable Evidence sum;

  void add(Survey survey) {
    Optional<Evidence> both = sum == null ? Optional.empty() : Pooling.of(sum, survey.evidence());
    if (both.isEmpty()) {
      endSum();
      firstOfSum = surveys.size();
      surveys.add(survey);
    } else {
      // Until the sum is final, any evidence that is held anyway will do.
      surveys.add(survey.with(surveys.get(firstOfSum).evidence()));
    }
    sum = both.orElse(survey.evidence());
  }

  /** For a survey whose evidence may be a sum already. */
  void addApart(Survey survey) {
    endSum();
    surveys.add(survey);
  }

  List<Survey> surveys() {
    endSum();
    return surveys;
  }

  private void endSum() {
    Evidence shared = sum;
    sum = null;
    if (shared != null) {
      surveys.subList(firstOfSum, surveys.size()).replaceAll(each -> each.with(shared));
    }
  }
}
