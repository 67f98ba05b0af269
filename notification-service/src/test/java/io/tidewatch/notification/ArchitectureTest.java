package io.tidewatch.notification;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import io.tidewatch.settings.Settings;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "io.tidewatch.notification";
    private static final Path SOURCES = Path.of("src/main/java/io/tidewatch/notification");
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** The rules, the fleet without its stores, and some single classes, each with its nested ones. */
    private static final Pattern DECISIONS = Pattern.compile(
            ROOT + "\\.(alerting\\.rules\\..*|fleet\\.(?![\\w.]*Store|FleetRetention|runs\\.RecentRuns).*"
                    + "|alerting\\.(AlertRecord|AlertChanges|AlertPolicy|Labels|silences\\.(?!SilenceStore).*)"
                    + "|alerting\\.(routing\\.(NotificationPlan|Notified|Storms)|messages\\.(Improvements|StormDiagnosis))"
                    + "|web\\.report\\.(?!ReportCsv).*"
                    + "|recovery\\.(Recovery|Situation|Doubt|Decision|Conditions|Progress|Policies)"
                    + "|restore\\.(RestorePoints|Leftover|DirectoryUses)|delivery\\.RetrySchedule)(Builder)?(\\$.*)?");

    private static final Map<String, List<String>> TABLES = Map.of(
            "intake",
            List.of("position"),
            "fleet",
            List.of(
                    "source",
                    "cluster",
                    "job",
                    "run",
                    "snapshot",
                    "batch",
                    "failure",
                    "flow",
                    "job_graph",
                    "job_count",
                    "run_event",
                    "run_data",
                    "interruption",
                    "deploy",
                    "shard",
                    "heartbeat",
                    "token_grant",
                    "deleted_runs"),
            "restore",
            List.of("restore_check"),
            "alerting",
            List.of(
                    "alert",
                    "alert_event",
                    "audience",
                    "silence",
                    "evaluation",
                    "changed_run",
                    "settings_problem",
                    "log_request"),
            "delivery",
            List.of("delivery", "pace", "turn", "digest"),
            "recovery",
            List.of("recovery", "database_restore", "order_key"));

    @Test
    void eachPackageUsesOnlyThoseThatItMay() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String name : List.of("intake", "fleet", "restore", "alerting", "delivery", "recovery", "web")) {
            layers = layers.layer(name).definedBy(ROOT + "." + name + "..");
        }
        layers.layer("root")
                .definedBy(ROOT)
                .whereLayer("root")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("intake")
                .mayOnlyAccessLayers("fleet", "restore", "alerting", "recovery")
                .whereLayer("recovery")
                .mayOnlyAccessLayers("fleet", "restore", "alerting")
                .whereLayer("fleet")
                .mayNotAccessAnyLayer()
                .whereLayer("restore")
                .mayOnlyAccessLayers("fleet")
                .whereLayer("alerting")
                .mayOnlyAccessLayers("fleet", "restore", "delivery")
                .whereLayer("delivery")
                .mayNotAccessAnyLayer()
                .whereLayer("web")
                .mayOnlyAccessLayers("fleet", "restore", "alerting", "delivery", "recovery")
                .ensureAllClassesAreContainedInArchitecture()
                .check(CODE);
    }

    @Test
    void onlyTheWebPackageKnowsHttpAndNothingCallsAResource() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".web..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta.ws.rs..", "io.vertx.ext.web..")
                .check(CODE);
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".web.api")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + ".web.api")
                .check(CODE);
    }

    @Test
    void everyTableHasAnOwner() {
        List<String> tables = TestDatabase.emptied()
                .withHandle(handle -> handle.select(
                                "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'flyway_schema_history'")
                        .mapTo(String.class)
                        .list());
        assertThat(TABLES.values().stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(tables);
    }

    @Test
    void onlyItsOwnerWritesATable() {
        classes()
                .should(useOnlyOwnTables("(?:INSERT INTO |UPDATE |DELETE FROM |deleteSome\\(\\s*handle,\\s*\")"))
                .check(CODE);
    }

    @Test
    void onlyItsOwnerAndTheSharedQueriesReadATable() {
        classes()
                .that()
                .resideOutsideOfPackage(ROOT + ".web.query")
                .should(useOnlyOwnTables("(?:FROM|JOIN) "))
                .check(CODE);
    }

    /** SQL is text, which class files do not show in a usable form, so this reads each class's source. */
    private static ArchCondition<JavaClass> useOnlyOwnTables(String keywords) {
        return new ArchCondition<>("use only their own package's tables") {
            @Override
            public void check(JavaClass type, ConditionEvents events) {
                // A generated builder has no source here, and no SQL.
                if (!type.isTopLevelClass() || type.tryGetMethod("builder").isPresent()) {
                    return;
                }
                String file = type.getName().substring(ROOT.length() + 1).replace('.', '/');
                String source =
                        Assertions.contentOf(SOURCES.resolve(file + ".java").toFile(), UTF_8);
                TABLES.forEach((owner, tables) -> {
                    Matcher use = Pattern.compile(keywords + "(" + String.join("|", tables) + ")\\b")
                            .matcher(source);
                    if (!file.startsWith(owner + "/") && use.find()) {
                        events.add(SimpleConditionEvent.violated(
                                type, file + " has \"" + use.group() + "\", a table of " + owner));
                    }
                });
            }
        };
    }

    @Test
    void decisionsDoNoInputOrOutput() {
        DescribedPredicate<JavaClass> pure = DescribedPredicate.describe(
                "decide",
                type -> DECISIONS.matcher(type.getBaseComponentType().getName()).matches());
        classes()
                .that(pure)
                .should()
                .onlyDependOnClassesThat(pure.or(JavaClass.Predicates.resideInAnyPackage(
                        "io.tidewatch.diagnosis",
                        "io.tidewatch.events",
                        "io.tidewatch.messages",
                        "io.tidewatch.orders",
                        "io.tidewatch.settings",
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.math",
                        "java.nio.charset",
                        "com.fasterxml.jackson.annotation",
                        "com.github.benmanes.caffeine.cache",
                        "org.jspecify..")))
                .check(CODE);
    }

    @Test
    void theTimeIsAlwaysGiven() {
        noClasses()
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CODE);
    }

    @Test
    void noClassKeepsAllOfTheSettings() {
        noFields().should().haveRawType(Settings.class).check(CODE);
    }
}
