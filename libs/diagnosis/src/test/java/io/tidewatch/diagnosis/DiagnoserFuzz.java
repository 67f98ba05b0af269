package io.tidewatch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Text;
import java.util.List;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnoserFuzz {
    static List<String> samples() {
        return CatalogueTest.samples().stream().map(CatalogueTest.Sample::trace).toList();
    }

    @MethodSource("samples")
    @FuzzTest(maxDuration = "10m")
    void anyTextGetsASummaryOnOneLine(@NotNull String text) {
        for (Cause cause : List.of(Cause.of(text, null), Logs.failureIn(text))) {
            Diagnosis diagnosis = Diagnoser.builtIn().diagnose(cause);
            assertThat(diagnosis.summary()).isNotBlank().isEqualTo(Text.oneLine(diagnosis.summary()));
        }
    }
}
