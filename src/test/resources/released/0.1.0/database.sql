-- Dumped from database version 17.11
-- Dumped by pg_dump version 17.10

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA archive;
CREATE SCHEMA notification;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE archive.archive (
    id uuid NOT NULL,
    directory text NOT NULL,
    path text NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    overview text NOT NULL
);
CREATE TABLE archive.block (
    archive uuid NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY archive.block ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE archive.directory (
    name text NOT NULL,
    watched_since timestamp with time zone NOT NULL
);
CREATE TABLE archive.file (
    directory text NOT NULL,
    path text NOT NULL,
    size bigint NOT NULL,
    modified_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    claim uuid,
    refusal text
);
CREATE TABLE archive.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE archive.outbox (
    number bigint NOT NULL,
    id uuid NOT NULL,
    type text NOT NULL,
    data text NOT NULL
);
ALTER TABLE archive.outbox ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME archive.outbox_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE archive.route_page (
    archive uuid NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY archive.route_page ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE notification.alert (
    id uuid NOT NULL,
    rule text NOT NULL,
    severity text NOT NULL,
    cluster text,
    subject text NOT NULL,
    summary text NOT NULL,
    cause text,
    runs uuid[] NOT NULL,
    started_at timestamp with time zone NOT NULL,
    held_until timestamp with time zone,
    resolved_at timestamp with time zone,
    labels jsonb,
    storm uuid,
    muted text,
    acknowledged_at timestamp with time zone,
    review_at timestamp with time zone
);
CREATE TABLE notification.alert_event (
    alert uuid NOT NULL,
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    receiver text,
    actor text,
    detail text
);
ALTER TABLE notification.alert_event ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME notification.alert_event_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE notification.audience (
    alert uuid NOT NULL,
    receiver text NOT NULL,
    storm uuid,
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    round integer DEFAULT 0 NOT NULL
);
CREATE TABLE notification.batch (
    run uuid NOT NULL,
    "time" timestamp with time zone NOT NULL,
    batch text NOT NULL
);
CREATE TABLE notification.cluster (
    id text NOT NULL,
    source text NOT NULL,
    engine text NOT NULL,
    address text NOT NULL,
    shard integer NOT NULL,
    confirmed_by timestamp with time zone,
    confirmed_at timestamp with time zone,
    answered_at timestamp with time zone,
    unreachable_since timestamp with time zone,
    unreachable_cause text,
    checkpoint_root text,
    removed boolean NOT NULL,
    application jsonb,
    setup jsonb,
    containers jsonb,
    ending jsonb,
    shelf jsonb,
    deployment jsonb
);
CREATE TABLE notification.delivery (
    id uuid NOT NULL,
    number bigint NOT NULL,
    alert uuid NOT NULL,
    receiver text NOT NULL,
    alert_state text NOT NULL,
    state text DEFAULT 'PENDING'::text NOT NULL,
    payload text,
    attempts integer DEFAULT 0 NOT NULL,
    last_answer text,
    created_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    round integer DEFAULT 0 NOT NULL,
    revived_at timestamp with time zone
);
ALTER TABLE notification.delivery ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME notification.delivery_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE notification.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE notification.heartbeat (
    shard integer NOT NULL,
    heartbeat text NOT NULL,
    heard_at timestamp with time zone NOT NULL
);
CREATE TABLE notification.job (
    id uuid NOT NULL,
    source text NOT NULL,
    name text NOT NULL,
    scope text DEFAULT ''::text NOT NULL,
    newest_run uuid,
    newest_state text,
    newest_cluster text
);
CREATE TABLE notification.pace (
    receiver text NOT NULL,
    next_at timestamp with time zone NOT NULL
);
CREATE TABLE notification."position" (
    topic text NOT NULL,
    partition integer NOT NULL,
    last_offset bigint NOT NULL,
    last_timestamp bigint NOT NULL
);
CREATE TABLE notification.restore_check (
    id uuid NOT NULL,
    run uuid NOT NULL,
    run_state text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    answer text NOT NULL
);
CREATE TABLE notification.run (
    id uuid NOT NULL,
    job uuid NOT NULL,
    cluster text NOT NULL,
    engine_job_id text NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    progress integer NOT NULL,
    restarts integer NOT NULL,
    started_at timestamp with time zone NOT NULL,
    reported_start timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    cause jsonb,
    snapshots jsonb,
    provisional boolean NOT NULL,
    first_seen_at timestamp with time zone NOT NULL,
    last_seen_at timestamp with time zone NOT NULL,
    ran boolean NOT NULL,
    owes_alert boolean NOT NULL,
    vitals jsonb,
    health jsonb,
    idle boolean DEFAULT false NOT NULL,
    origin text,
    archived boolean DEFAULT false NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE notification.shard (
    number integer NOT NULL,
    generation integer NOT NULL,
    taken_at timestamp with time zone NOT NULL,
    sequence bigint NOT NULL,
    beat_at timestamp with time zone
);
CREATE TABLE notification.silence (
    id uuid NOT NULL,
    match jsonb NOT NULL,
    reason text NOT NULL,
    created_by text,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    ended_by text
);
CREATE TABLE notification.snapshot (
    run uuid NOT NULL,
    completed_at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    checkpoint_id bigint NOT NULL,
    path text,
    bytes bigint,
    duration_ms bigint
);
CREATE TABLE notification.source (
    name text NOT NULL,
    watched_since timestamp with time zone NOT NULL
);
CREATE TABLE notification.token_grant (
    name text NOT NULL,
    report text NOT NULL
);
INSERT INTO archive.archive VALUES ('ea8c9239-ef6d-4ffe-b959-e76862abad72', 'done', 'c3200f55280f44addc9d8fac0558f0d6', 'JOBS', 'c3200f55280f44addc9d8fac0558f0d6', '订单同步 Größe "β" 🚀', 'FAILED', 1798218350407, 1798218371614, '{"jid":"c3200f55280f44addc9d8fac0558f0d6","name":"订单同步 Größe \"β\" 🚀","start-time":1798218350407,"end-time":1798218371614,"duration":21207,"state":"FAILED","last-modification":1798218371614,"tasks":{"running":0,"canceling":0,"canceled":1,"total":2,"created":0,"scheduled":0,"deploying":0,"reconciling":0,"finished":0,"initializing":0,"failed":1},"jobType":null,"schedulerType":null,"pending-operators":0}');
INSERT INTO archive.block VALUES ('ea8c9239-ef6d-4ffe-b959-e76862abad72', 0, '\x28b52ffda080710100fde4000aec4c2b44104fdb3637000020a0a82515761570ab035c4b1d00301e1a43bf573b2dd26bbfff3f5b4a36c4c083158f07358aab48ab46e286f7771389eceefed63d87aa53555555d50da30294029a0237cb3aa37dd35aa916be9eaddd5a54445c800f4a1c2a67964341e4835e64dd772848e4a49b517a509aa257f7b3b36fed248a898c9a88d244463d1c8aa24238c1a128eaf11b9820820919c3a3830f5298c0021430a000050e4058e12fbf56c5385447853d7cd5e4d760c8c6d97498ed3dd5d2a8396beb85eefbd5d2e7b76ffdbcad9c237f1641f51e9ebfeabe598ecd3df9c1bec5aeaa35ad79ff65b935b6f74c17b3c6c00773e44c83cfdf6ab9ffd8cb393ee35743fa3376610ac5166164c5ead7a2169ff8e4c7fe33187ff850afba315c79308c2dbfc04757fdf7311586cf72dd4e0d3ef96dade08c3df47268875a7ce265fbe59ebdf1dbfaad17da9bda6bf2e1d8fbaf6f7caf4760785c93b0c567ebaab56b1cf3968c37fd7b319d6d7aa6e7d27ef175e9e76dad54cc5f9bafc107d7f758b0bdf5ca6f39b68f6732fe502c5ffe796bdf6e7dc63cafbdf8b8c6330b6cb0c587beb5983efae2ebc25436f7da6bef718d631e0e0cf3ab9fcf983e14cbd9310f6cf235f85cac33d4318ff5965ff453551bd9188e5cb6635abba50e05d9747028ecda91d91c6c2fe2dbad2773abad44b06b470ac8d5c2aedd70fd2cef0232d4f7446a302af2573e636dff9d780ab0af798b1d81e13db13e7fd590c060bde69fbce63080a481062e68c28dab810b6db8de76338deba5f5c2dbdbbe9f73462fa6cdd69d4d506888b8b8e0f05858441460b96e23afbd6aae714c01fa3e861fcbf2e7712808240ea52fae1bc312b22ea7200ef532f8aab7def34003ccd75c8b5e247a8fe771bd563ff1781e1a1678e4d7e49f3c763de091d023810904ee631b1c4ae25017579d5fe3501d1287ba341887ea7024cec51ae3409c7dffba3857cdfd487e8b5fbf2a8c894096ab48733aea15c99aa865b9941527c1392bcec14823bac2988823712edb31a7030289f39a7aa1d99d8eef3d081f8c104628ca18a394d1c929a59c1034e384e67c9393110441519ca214455214490e727282242949d29cd3dbbc47e5a4157754aa4ceea617a788c2893a497a343d492b87826cde7bce3d2b8ad39cac0abaa49045a3255522e4a8e52a15085a0ee56044dbeafbad174d11c207df24c518618420945246293939a7284e39a384a00941096524453182a2094e27252992de94504e1014c50992b2bca737e193ce4d0f02c9d6f5e250908db5d9b5b2535d2df8642e92b7b5e250944d87c645c5068c0424283248601c9b62bdc57aeb01df0c75ca955d8782c02ad3942bbb4ec6f764863a258a2fc22edf3abfc552f3762888b5d99538d4f62be30baf714dd15583c20243c306099d6ddfba3a14e4a263ebdf6e1d0ab2d9baeafcbedda258aff5539c3187826ca6e934ee2b95aca2ecfbd7267250e25093244d32b6697a12879ad0c116a704a32851acfb14bc29d6fd694e9843415c7313b3687cc32f87824428250e75ebf51faaa658cf91fdba32ed5010f816bbb0d69f2d38639497f1d6bf6f86a94371647cfd45d97e5168b570cd8f512cd8bee5fa85522894fcbbe214ed280e057194b795e7b7786b4ab1fe5aaaf59b3914642271fdd61c93b7f582c533de9ae25090037efb9e60aee1a23dc3fd0cf58ab2b1948b29bfdfbee55090cff2aefcbe43757ca8d66ffebdf1940dbf5e678e516ebd9c83240eb533fc57dd0e0571ce3d4dfe7d2bbd98c26137f58dd7fb568c65e85f369bfc3a7328c86beb95d7d9e767d3c754f8d2d5beb59e1d7b2a8c69d66fd7d44dfdad470687e5b7e7ad3f5f54585060546058f87a2eae3ba3bff1965ab99846369b57fd43b55e77bdd5a120eea2ebad954a2fa69f39b0c5deb299f517aa1d0ae2b67fa60e05811287b2bef17628c8933894f5f6e975ea5010277128cbad37599e13ba4e7593deb31863d8d7bc058677fbec330532193360c1628c11a308417f83025bad620432195fa0bff137cb106d0357b6ba8676a1db315dad68ba69e666ed4b6cea79eb6a5a9013e235f5e9675837c3d91d9a9105c842049f04e2b5a5c81b6e76c17addd9315a94b875aa9b86e0b01876bd76895d2f8756c15ac51c23a327594fef5f98207c8b6bfd1a2088fc7be3f7c512975d19b8596edad6cdc172abe5d8426bb7124d7a11e259c09a5b41b10c0b6e5597db96f1a61114cbc099cc63349cc93cd62896a1292d7655586edd6e79fb138feb01dfcce500f119acb9b53998b1d64f6984852ffb3558bf3dff7d0c6dd3b795cfcdfa6d190b33dfd45061045afeada384e102c345264911c46fb7300eaffd8009597f318c9e94d1ae61654c3f4fb6cdbcf2132d3f6833fd19965bf75b20e8ed8cb1cfb06e8400d38312d73806e2d2f25beb7a86cf99ad7e81a2e5d7605bbdd22e9867cb63fba6a84b4dfeaa1a950ace503f005f3c38aa87f558a61fba3e38f26b30fd8c8784a2c208b4d6fe421df366c9f8d918e7a71bef1c044190730e42f89ef49e2449ef3d08e17bd18ba2e8bd07e17bef41082308258c114209219452c618cd39a32892d2c1f79e730e42291f04c508c5395f94efbd18a39451ce294129491284504a09411042088aeec5189d73ef45918c30c608218c22f99c94f2bde79c9324084a08822084524a4982e69c53cef79e9472ce39a707b927210872ce4df79e943be3ca1d0a32391737debad33471b87d8bb2714e2f87de4c37cd0bbf70a848a483ce6f65fc903ccd199e6c3aeace8fe18c513a6c6e862b8af5b7dac72ab6f119110c646cb880d58b7628c895dd9d61b73e24995b278f67000322b922e03dd86f5d33d56f5132de9e1f7328c85bf862b8a8d0104191a131b96eb1eb167b0e9a227c2f9b0e1b27c60e52878d4341cf7296638b65ad7a0f5b7f9e4f8ad544dff4dcac3c13fce9812c279f8a94d5e32f4ad243e8a9de43f51ef6df48ae56d395b6e11bdb4946bb466543feeaca2ee4db2de95e844f7c5a35f9f593b187bf3c579a6bae45f03dd6ad95849ae57fc9afc19704df53c7b4efbf9e4b83a95cc3fc2f4fa582db674c5b86d16659feacbfd5f7e7e7ca6ed3edb76fed50d0bd0833eb9a8cb1a65b856dc5f11987ea80c0c1f71e946424cd193dcff33ccf4d286d36307a307a0f82a0cd7c1004d94473136da2244529da449b6833236cc2b457ebaf093187eae8b07cb658dc45288e429992e5959bf3a17396a33282f445684d57a944fa9283928c1c8c1e044113d4519fcba12011bdb1ebf7f6888b68274dce4d28b927a168be6882a49b9e946ec637dfc39748c763bdce68df1d209038d453614cc6efd9b816a5074dcf41128cee450e32e07970e8ac7a6bd5cf59867af558bfdd665746a9cbe94df8bb660fcf6f8eeab1dca1201b07365860504c7098a0c820317150baf7a604df4352aa40143a97ae8ad1ab50ea6204ff59929c90346119ce182cb766bf4c36b69ad69d5f0349372f2e38643814c4495c6c90c830a9b8a8b098e67c914545c40588d3c888d09850645850485c44c4088a0c090c17150f5458445468545c544c504c5c50604c384c1c2af2801f8c0dbf9e0a63de568e61784f7475003c1ecf23a37d43f62bb7a850cf3b436bde199cde2ceff8950a929e59a101b2eebb17a1646b7cb1d80af0220fe291d16eed9c065411020230a022e0f1b7da8775317d7d296a4648dcdfbbe60bd5f92b124c906430820a17489082071cacd04105296850c20a1b2a1aae9ff1f5908fd6da03cb32185b58b7bcb515528c1cd42d6f6121a35da345f14d9a6e15f336e5df37c312162a8c00aed9efd3497b8b5dbef1727a8fc7c6f761d90c4b64b487247309cb3f5f3420cc9fc998811b876fa8b3885b92548a99a111111949923406131540505828229188144dd06afa13c0404687033299280c0503510cc3300cc45008042108834008823108c2511465106256635cd9e9f4af459f4433c113be7753fc4bfd56a18846202ac515ea5241d4b6a01fa5b80d4aff96adcaa5578974e37c0c8ac617bce484bdad69d05d9035e8724b2cf6c463ae54750a895eaf91960c2a41bc299312ed61710c680890b0518a665efa1fc76d6d743cf45a63060f04c21da116238b83ae3fd98686ad1b27531abb42486aa800a64837a632af41900adf0c965d631c9eb2074183712d33213a7af09617a11b93f2c9a62ac3da91f62c098a7837504b422554e9ced894e8475cd372e996cd72f4b7a38e41069481959912cfaef71845bb63743d68c8dac916ca9d3108f0d844e451220d40ca1828f255a653e0f58420b4d147ae1a3f594df47f42698f3471c68b1827a2b49d1888e33069183e354fd8447cb903e1863e5da5617cc5953f1c0ca9c2c0f8e987e84cca21f1186981d7c6f49980ff33f1640410e9ee439c679eeca38ebfe79bc6ce813aae11a579fad9984df8e1cd3dfbd3cb45ba3796a95b05b86bd949512eb87ae48c13c362c5bae914ceefb4cd63bac6e7f4d0d632b25a14eb020abcead7ad95fa1f8f3b5f3d3e3572aa16ad20b5c15745d1ec983ac0353e237f05272957460a8a0724f58653af22d54bab5eceeae5e46ef3eed0a306d05ba5a0848aaf8139a3fc0296fdeea7204d9f530ba30d7df133d9821d7adc19b0761d8626e0e22d92b8adf0df752c583a0b65f0772d96c3990ea2335932018242c09bd08fb68c383df5b57e07db93dfedd0db6ac2499ede8ee270c2650068cf1a91bdd9e1ddc86e2cd66e74dd8b8bd1bc863764033e188c48282be87f767921e5f640ffdbd907d6f6c0a8eec004d90073e7448ea77e4a90cf4f582aeeefaac9962e0ad2a984e92916cc4e8a06d276bbc2d9420739d69d8751fed0592210b5664005b399c325cefad96e2d207bc679aaa61e04110b82fed2db8b2ec2c702c1e77dd78b616498195ee16c8265e1b3de2239ede3d8e874586a681c7b4fb61ce3a76079109a38cfacee9e230604e87db32ceddf55470484aaa635873eb9171eb3edcd8e4f431c113ea04059342c3925e0377bd9ff7eb8149043813ed849fb72a7e1ed0e085c20652fd3228e60ffad3044a78f7a3a0f82902df65afc9e5f9728431d202517722597befe74681a53086bf4a5a132a934c0c032ea7587109ab33c2134b4b0c8629281392e4e17f0bccb404095163e3b41fbdb2482898bc73cc5cc99f876e213a843bc11d6e3f81e3ec346c4072770b92ceeec50723062cebe76bdadca8f46cd8579bef3a86151d97a5d0ff27b7da768736770c52c81388499c6a573291ef1a7d2773213acf35856b8a1bdd9022b3893f1f1296c5538f99986f2e255efd977febdde7d5dee494734d191b3b3f48ee3592f62eef9bc1b54a5732ad942749ce14701b81f1bcee2580d1cac3b22a277d4c37aa5413020345b05ec4152e40c49cb42902ecfaad3887d89e63984b300316f155f219990d38baf227d4958f2d2bd65e93f4696343da605631b6a9e3419df8c8f04298dc617727d36e70faa462ef63345fb7be72a7d0b4a57c756720fe7059c493717614093a7198396f1a6917478a11d209510de075e810ad600731fbc979f18e9ce78745c346f8bee13e0ca68f51234738e82934c6096051782830031a9b2e489a4e2bc09283df202b8eb874a3f1480b109d662e4e4c4f58e2d8a79ad3bf69df208ed28ca2b07df0916ba28d5b297c411406fa98802b1dd6508746cd63d80d6e0ec4314534db0ae07269d3c271ab2f94b0248aa0c53da1f55c4935a5c945aa4d48b5c00fa030eda5424c9a762909a1f6534207b66f662b113e74e63326c4f45b17993e2d7b1ac50f35c1e1b3365189b0b2e29eb872049766308b29ecde424f45fb17d389af8d1a5309c5067be09f820d21ddffaccf4e75ba17ea598e2c885bb2d58c8f62a4d78d5590f0ad8c84ef66973e003d1239a84a22478b623113423132b41485d23ba688a34ef76e1c11cb871f484013b1241e785fc921d14b2373e0ee06c93e77c927080cc39517ce058bc14830b333a2e28ce0ca888c4b164b15a3eb6d13fe12cc32528227d22022c73a163b94c8f4127372c83eb42c688da1d38f324e3295ef8181257e2089a4d2842221579d7b24830a06243535192ad2607010b40f815265c9af51d0224ed5b2cb0db24cc12c8496e10f05ca36dc4c6c5a2d4fb79c356b6481900c06a576c078b63a5d3a2098a8366404442a1aeb81d258fc3050f82a6f0b79356516de9482af739a8e40777ca02e0e4e89709f80bd1301307e26233125d4e4f1511e60970c08c9e4c8656b901579b3efd03d09b0e05f5782d4eb56e12f58f06e3d41a268bafe92ef19a85998a35d1dc2048f3174d292bc19f81b82e8807f473080ff6ffe1e9b7c751dae4470d7fc4db10ba002791f5ce7457aeceb16ccfbdacc2afb529242e349a2c6eea879469a181836691332858ef566951eb8292e9a8cfa04dbda10982841036249394e1cd7ab1ff8877270952b20ad1520fa796ccaaf5487b877bc05981547b0ac7c7f5b78b885e2f5ae1a62795bdc380a0ca259b999835dcce0e61652dafbeea3669fedcea3cad6d36f408ce1099b1a3c57d8315dbd9370ca805c4673ebe2780268ec291ae2e4e6b47f601459c22ca01362438a026f64653d96cc7bc39827f811ec7c4bf181105aab400120d1f40084d3e51b84267fa46a6317ee41b4d7a4a3cb06c5b0e4a86d9c471ee1e5927b058e49c5c852087d5f7a28f235961141cf83ec598ab0195cc1a04c53074d7bff50f2104f4ee892e93267b476e484783d13386436ed41d7ab7a64335f618c1902541c90ed145986b9be02e22c8982c920a1e787c1b7019296cf3589062ec99e0de140fbff2fcdc7e62771c0a6411671b70ce26eb085e70978e12499de11078b295a79293d39d4df9b702afd9707a2da2ecb5a9fdb89f34e21ac3699e05976760c1ae1cface6942c37aa86651b53daaf9fa767663c24ccb43426089bdec289a3f00b92ee3b0bd34a1f903ddfdf2b0b90324cb21b105d5a0794e13b9cf141ff49d3a68397ee0c720761674686b30f4336135a7c1b1c4847114d9af14f54fb0a6b370534970e7a2f40cdbde79f162eb9c199e4bc6772fcb07542c7dfc83e2085d29098aff21c76849e304c261c28e49af946b186fcdd3a4178016f45fcaf8af3bf76fcf1fe97f881f99fc913092765f93a114e323e108a704f1305daaa22fbf21b59d980c8818158831f3b07086a2dd25a6b9f82c26814031c90b84ec18a28b22a29914d99f12fac108a5b4e4b0021c09a3a20f30633c37f02135c11250aa9aece3a47661025ba67604870490dd0cc8090864f3de2206b809ca67185de51757bc97fde250b4a56532490733df5ee01929babd2859b2757439bc0091c414d1083ed1bd0f70cc13505999ac212a9da94ee28693abfbd808bc0eebf00fc6b10e45d28612ba8ce93993dc3a1a700331e1013a27a678026a5594d5acaacd8813d0e437276b47633e4287194afd92c343e6fc28f467d19bc6bc4a525e02cff50ff4124c3de5e3bb2102a310a43fea4282218ad292f481b541cf57e3b9cf52b4eb8c1276253662ac102fc1288b25ab59431a26883b989c2bd956e121109dd406084dac6b2706f2132bcc1105fca158aba8fce3fd8f33968d7f0591b471b5fd20b97cf6803ed68d06bd43851999a620b14328e664c6d2991177abeac4106b41c21937260a4d90d90a3a49373af802154644da82c40e2b9f9962f853e8cfc37c1acbe209842a32b94541b781a4f4514cc804042902a93df35f6431fa503140c8c7651da339bc04b8338eec5abea7392b0209e7fec045f8468f35c0498708c5cb83300548cbb6c60527c4e4a708c89f754050cd3cf88b4de0f941c2ca596b0d49cc9b8a77803ea27723304430be7aa22ee310da53344ce86a5ae76a946c35c3994177afd3d3942fa2e4537f04416638494a343d467818a497193bfdf327d039a0c873167e1a4682dd697614d23e528aa647840933fd39bbafe0f098899e1783cc403f7882ce391e3338f39b6f3b01803d01a24cb3eae105fe79d29f9a1b7bd0be5dd80077f8494ed71b5197d5ee8166656b213d63fe771f68503f817dc23b39eacdb71a0c655a77418470022ea049927196c0f8d0a1daef0a73a8b2486443dca7790970ca17b1f90c964f87c28c0c0a05075225533727db4b5b14a113176c3b0575636c31fe2e1aba5ef5ee392c8cfd1403b5ce30f2480c89908958e994cd6310f30440e670232d36c6624f235a015d418a876428c1bf6f895d9c0308a14fac02a05a5d42f70358f64eb0f0754d1ae3dc8077044d72453b2aa74496254298e983c4af417e12cb45832c59e8578b9d8ede765379222261f0b9c2736346e3a0ee07660571db4eac77623692daa096cb4f820ef59808b4d87987a4f883ad30fec778f1f3016ca5cbea6d743c868dce34194e92f8e1e7b729d8bde92c38ef668748d0ebb0ca3404f58bfae24bcbc4fdcf8e023a3f75fc6b5b13d2328f8e1f82ec61fbef86d5398bab4e8bb6250485bc7e2ba94edfa318d5cf003c7d9ef2c92526e071046c9eeeb5e567c2340ba9f3bcd7af13d3b29019861413983ccd2dd3dfbd5065698ca63a4de4a38e83ec54a1619d229a72c5faf2ac410aedd17b924cc4460dabdf0a04254ce2cf5de9de759d0a1b091b8eb370a93a2d07ab990542b7ad1d8d323e5b0ae7d32d0e35ca9a675769d33076f4d3379209cd116d83a316421349ff116d6cd9ff619948ac0d10c7641f2152cc158f43989657456edb61daa06f3305aaac4c368d7139945ba43ccefcc531cccfe376585bdcbd294bde65c43a4f3d5d3ac404c4573820d3c67e93739c57af8a31c469dc8ede650ce2e4f9419ac1193d8563333d15ed6fb902b72c347c61c79ab19ed23d66842fa651a154f21529e0f1e86e18cde9de24877aabcd78b52be8099ec9d26a9c74917f5da425f1cc7c7ce1144366851870d178e4dd655475cd6ec8894cbea7981efe8d947e4588f031ba6fdbfcdd4d72f459cdd8679f1298436246c6a33125b25d9205c3222e7cc95d4523e2ba9a79cd9a62e60228926c997a939370cc9ed964c0302ce22991348c4eb6539f6fcb21d5fc1f8b2ec7c12e024a5d9a7f34d3941f55d5bc2405cd3948906d5e116807868318377d1283eb749e83fa81c440cfa0d3949b78639464330fd8c4e509e74dd0632e02afc12513af9ec437064966d6299759329691878145fc7024cd289beb32d6c95b0316d34117c04d5868a883b7062e725cdddd2cf318ffb2609641b1b2c25f2e79d64ddc217d165c02b562ef19973fe1a88750837c033155d6d2d5b6ee2a87b219b4a9a2f36e5db98c57ab358a93d02aa7586c8a14ba4a6239122bf9e538813e080961b5c183dac5bd00feee62f0d400f1ac93327ab2cc43d78684dcf43632fe9bb908ea41c9c6eae11e02491c5ac569f97eb9e790b888a9468b4d5cc5324dff02b36d873be560cb9431907b52c64a34e7fdab816510dd54a76f0d8c4a4633259d749a0d71ba6f00f8389449fc4523a13cfe9940a0293d040802b0b1005313a2450424128810df59f7fcff392d23cb4dfa990f78504ba8f9bc9cfe3fa4039d3c0403abcc8271e3066b28707b829cd08147f1828de097009a41a1879d9ad53633c778dad03fd2faec3f8e70cf661a630092a09becaf241eb13d45758c0b8829a0b855781aa1648226330034484a13ee3dfc6ef32e580078233a25215a68b1d756f6cf2092cb913fcbfe41023ab9f4fc593c4a04d2375b91f7e3a9b28c89b2f048542ee656dbb9530c5cd15c7c015ddc0e814dfe5a13af9d49f186410e870f74c4ff79dcb12287516386b28cb9e856e2e005558cd070745becb2ba981b0aadddcf1475761d659a00329400cc1645a229c8b56640f7cfe210b4c59eb87176ee9abdc8b945ccaba3e5100f7680c40f94d42f4746990bc46b55e0eca41d9b6309cd0b7e0caaddb89bb6bdabc3bca90577f5f0a618129ba4518f515e45b3563bba114ee9fcc91ef9680bfae4181093db6780f6b4caa251183e586561223bb48fb1858c527dce11576a8a3ec0968bc1a6bbe31b0b16f448012b2f38f0137ba695ac488efeb2269353a58dab73fea953ef1c7b2f0774ed0728ed0d0e07201b9a27a8b0c31228132108806a900a16ae2fb549f8a7754f7f5b16e8f6cf32c7f7cd07aecfd61d532b4f3f6a298a68113113fd9b87e95eae972c3804e60562d759dede3cc2d0d5597f1a3f0955715dce9bbff0c78dad16619c13d75945598922bb3b54ad547ad899810328165dad680b88a639baaa16a5d4a0ec0a');
INSERT INTO archive.directory VALUES ('done', '2026-12-26 08:14:05.98-03:30');
INSERT INTO archive.file VALUES ('done', 'c3200f55280f44addc9d8fac0558f0d6', 94592, '2026-12-26 08:13:57.343-03:30', NULL, 1, NULL, NULL);
INSERT INTO archive.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"archive"', NULL, 'postgres', '2026-12-27 01:29:08.189165', 0, true);
INSERT INTO archive.flyway_schema_history VALUES (1, '1', 'files and archives', 'SQL', 'db/migration/V1__files_and_archives.sql', 2121085844, 'postgres', '2026-12-27 01:29:08.495001', 71, true);
INSERT INTO archive.route_page VALUES ('ea8c9239-ef6d-4ffe-b959-e76862abad72', 0, '\xa4b4e95405142ccb0000005bb0f4f702e7289b2400000a307a6f2ba939be09ed00000c208248c7618ec3d61d00000d8223f04256dd622b7a00000fde2a48ca0bd4c64cca00002b672a45bb0bd4c3fd76000030362a45bc0bd4c3ff29000035042a45c50bd4c40e74000039d22a45c60bd4c4102700003ea02a45c70bd4c411da0000436e2a45c80bd4c4138d0000483c2a45c10bd4c407a800004d0a2a45c20bd4c4095b000051d82a45c30bd4c40b0e000056a6281edcc21903ff1800005b626e0df0c2ce4db08300005e6ab27e26b69e08a82a000066828d97799efd4cac3f00006eb2c467adffec7695b6000076ce8e5d7250ad24c4cc00007efe2d1afecef488f7050000871a4a3dba88d4d53a2900008f4a0c0e15191168060c00009766ac7583267509520e00009f96e8b80580fd78b7bb0000a7b2b7fdeccfb9e69d530000afe2e59111efad330bda0000b7fe2ec3112dc8a525d00000c02a61ca0858ef425c990000c8461db8341cf5600a5d0000d076b1b128b4ec9688a00000d892e2519daf6b4d6fa20000e0c20348b25493e705af0000e8da422780f3e77ea3770000f106037c9ad01df1a54e0000f922babb049d33c374810001011c52a21dcfb87f4f2a00012b81c77fb9f7ae31d49400013722bd52f797e2bb6690000137f52324017bbfedca9f00013a3b12ce99ef7775e73c00013c755604fd86c8ae60a500013fa0251fcd05a58c7982000142d43155e66bdf058e51000143e4b1ad61d85abf89c2000144de9912ee9680eb938500014e48ebb1fea2eaf219a8000157580aed026948325a7a00015f2c03346f383ee7ea67000168a1');
INSERT INTO notification.alert VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 'job-failed', 'CRITICAL', 'east', '1f29defe-7352-3613-93ac-d7d9b87173ba', 'Job payments failed on east', NULL, '{1f29defe-7352-3613-93ac-d7d9b87173ba}', '2026-12-26 08:14:26.147-03:30', NULL, '2026-12-26 08:14:31.119-03:30', '{"jobs": ["payments"], "tags": [], "user": "", "queue": "", "source": "east"}', NULL, NULL, '2026-12-26 08:14:27.307-03:30', NULL);
INSERT INTO notification.alert VALUES ('28b0a3ee-4be9-39f5-be00-cade1a9920d8', 'archive-unreadable', 'INFO', NULL, 'file:/state/archives/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 'The archive file:/state/archives/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa cannot be read', 'It is skipped because it is not JSON, or is cut short or damaged. Mend or delete it: it is read again when it changes.', '{}', '2026-12-26 08:14:12.575-03:30', NULL, '2026-12-26 08:14:32.36-03:30', '{"jobs": [], "tags": [], "user": "", "queue": "", "source": ""}', NULL, NULL, NULL, NULL);
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('28b0a3ee-4be9-39f5-be00-cade1a9920d8', 1, '2026-12-26 08:14:12.575-03:30', 'fired', NULL, NULL, NULL);
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('28b0a3ee-4be9-39f5-be00-cade1a9920d8', 2, '2026-12-26 08:14:12.575-03:30', 'unrouted', NULL, NULL, 'no route leads it to a receiver');
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 3, '2026-12-26 08:14:26.147-03:30', 'fired', NULL, NULL, NULL);
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 4, '2026-12-26 08:14:27.133-03:30', 'delivered', 'ops', NULL, 'firing: HTTP 204');
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 5, '2026-12-26 08:14:27.307-03:30', 'acknowledged', NULL, 'on-call', NULL);
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 6, '2026-12-26 08:14:31.119-03:30', 'resolved', NULL, NULL, NULL);
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 7, '2026-12-26 08:14:31.208-03:30', 'delivered', 'ops', NULL, 'resolved: HTTP 204');
INSERT INTO notification.alert_event OVERRIDING SYSTEM VALUE VALUES ('28b0a3ee-4be9-39f5-be00-cade1a9920d8', 8, '2026-12-26 08:14:32.36-03:30', 'resolved', NULL, NULL, NULL);
INSERT INTO notification.audience VALUES ('b3da510c-2ee4-392e-8f4e-9458a2c8b249', 'ops', NULL, '2026-12-26 08:14:26.147-03:30', '2026-12-26 08:14:26.147-03:30', 0);
INSERT INTO notification.cluster VALUES ('archives:done', 'east', 'flink', 'file:/state/archives', -1, '1969-12-31 20:30:00-03:30', '1969-12-31 20:30:00-03:30', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO notification.cluster VALUES ('east', 'east', 'flink', 'http://127.0.0.1:26656', 6, '2026-12-26 08:14:19.425-03:30', '2026-12-26 08:14:22.651-03:30', '2026-12-26 08:14:29.032-03:30', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO notification.delivery OVERRIDING SYSTEM VALUE VALUES ('0b42e40f-a419-330a-a773-5b9b15e201b1', 3, 'b3da510c-2ee4-392e-8f4e-9458a2c8b249', 'ops', 'FIRING', 'DELIVERED', '{"id":"b3da510c-2ee4-392e-8f4e-9458a2c8b249","rule":"job-failed","severity":"critical","state":"firing","summary":"Job payments failed on east","startedAt":"2026-12-26T11:44:26.147Z","resolvedAt":null,"job":{"name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","cluster":"east"},"cause":"java.io.IOException: Connection refused: payments-db:5432","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"},"runs":[{"id":"1f29defe-7352-3613-93ac-d7d9b87173ba","name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"}}],"runCount":1,"url":"https://tidewatch.example.com/alerts/b3da510c-2ee4-392e-8f4e-9458a2c8b249","links":[{"title":"What to do","url":"https://tidewatch.example.com/runbook#job-failed"}],"source":"east","storm":null,"muted":null,"acknowledgedAt":null}', 1, 'HTTP 204', '2026-12-26 08:14:26.147-03:30', '2026-12-26 08:14:44.805-03:30', '2026-12-26 08:14:27.133-03:30', 0, NULL);
INSERT INTO notification.delivery OVERRIDING SYSTEM VALUE VALUES ('e20375ad-c2cd-3141-96ea-2dbe93faf321', 1, '28b0a3ee-4be9-39f5-be00-cade1a9920d8', '(alerts topic)', 'FIRING', 'DELIVERED', '{"id":"28b0a3ee-4be9-39f5-be00-cade1a9920d8","rule":"archive-unreadable","severity":"info","state":"firing","summary":"The archive file:/state/archives/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa cannot be read","startedAt":"2026-12-26T11:44:12.575Z","resolvedAt":null,"job":null,"cause":"It is skipped because it is not JSON, or is cut short or damaged. Mend or delete it: it is read again when it changes.","restorePoint":null,"runs":[],"runCount":0,"url":"https://tidewatch.example.com/alerts/28b0a3ee-4be9-39f5-be00-cade1a9920d8","links":[{"title":"What to do","url":"https://tidewatch.example.com/runbook#archive-unreadable"}],"source":null,"storm":null,"muted":null,"acknowledgedAt":null}', 1, 'acknowledged', '2026-12-26 08:14:12.575-03:30', '2026-12-26 08:14:28.03-03:30', '2026-12-26 08:14:13.793-03:30', 0, NULL);
INSERT INTO notification.delivery OVERRIDING SYSTEM VALUE VALUES ('0378bb1f-ff50-3990-8f4e-c714fe2c111c', 2, 'b3da510c-2ee4-392e-8f4e-9458a2c8b249', '(alerts topic)', 'FIRING', 'DELIVERED', '{"id":"b3da510c-2ee4-392e-8f4e-9458a2c8b249","rule":"job-failed","severity":"critical","state":"firing","summary":"Job payments failed on east","startedAt":"2026-12-26T11:44:26.147Z","resolvedAt":null,"job":{"name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","cluster":"east"},"cause":"java.io.IOException: Connection refused: payments-db:5432","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"},"runs":[{"id":"1f29defe-7352-3613-93ac-d7d9b87173ba","name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"}}],"runCount":1,"url":"https://tidewatch.example.com/alerts/b3da510c-2ee4-392e-8f4e-9458a2c8b249","links":[{"title":"What to do","url":"https://tidewatch.example.com/runbook#job-failed"}],"source":"east","storm":null,"muted":null,"acknowledgedAt":null}', 1, 'acknowledged', '2026-12-26 08:14:26.147-03:30', '2026-12-26 08:14:41.807-03:30', '2026-12-26 08:14:26.852-03:30', 0, NULL);
INSERT INTO notification.delivery OVERRIDING SYSTEM VALUE VALUES ('414a8052-8e1b-31f1-9571-bcb1a346790b', 6, '28b0a3ee-4be9-39f5-be00-cade1a9920d8', '(alerts topic)', 'RESOLVED', 'DELIVERED', '{"id":"28b0a3ee-4be9-39f5-be00-cade1a9920d8","rule":"archive-unreadable","severity":"info","state":"resolved","summary":"The archive file:/state/archives/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa cannot be read","startedAt":"2026-12-26T11:44:12.575Z","resolvedAt":"2026-12-26T11:44:32.360Z","job":null,"cause":"It is skipped because it is not JSON, or is cut short or damaged. Mend or delete it: it is read again when it changes.","restorePoint":null,"runs":[],"runCount":0,"url":"https://tidewatch.example.com/alerts/28b0a3ee-4be9-39f5-be00-cade1a9920d8","links":[{"title":"What to do","url":"https://tidewatch.example.com/runbook#archive-unreadable"}],"source":null,"storm":null,"muted":null,"acknowledgedAt":null}', 1, 'acknowledged', '2026-12-26 08:14:32.36-03:30', '2026-12-26 08:14:47.389-03:30', '2026-12-26 08:14:32.419-03:30', 0, NULL);
INSERT INTO notification.delivery OVERRIDING SYSTEM VALUE VALUES ('bc42f93d-1d15-3e38-9a41-2bca13eee49f', 5, 'b3da510c-2ee4-392e-8f4e-9458a2c8b249', 'ops', 'RESOLVED', 'DELIVERED', '{"id":"b3da510c-2ee4-392e-8f4e-9458a2c8b249","rule":"job-failed","severity":"critical","state":"resolved","summary":"Job payments failed on east","startedAt":"2026-12-26T11:44:26.147Z","resolvedAt":"2026-12-26T11:44:31.119Z","job":{"name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","cluster":"east"},"cause":"java.io.IOException: Connection refused: payments-db:5432","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"},"runs":[{"id":"1f29defe-7352-3613-93ac-d7d9b87173ba","name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"}}],"runCount":1,"url":"https://tidewatch.example.com/alerts/b3da510c-2ee4-392e-8f4e-9458a2c8b249","links":[{"title":"What to do","url":"https://tidewatch.example.com/runbook#job-failed"}],"source":"east","storm":null,"muted":null,"acknowledgedAt":"2026-12-26T11:44:27.307Z"}', 1, 'HTTP 204', '2026-12-26 08:14:31.119-03:30', '2026-12-26 08:14:49.169-03:30', '2026-12-26 08:14:31.208-03:30', 0, NULL);
INSERT INTO notification.delivery OVERRIDING SYSTEM VALUE VALUES ('c9213679-9e3f-3dd5-88f8-630113a116bb', 4, 'b3da510c-2ee4-392e-8f4e-9458a2c8b249', '(alerts topic)', 'RESOLVED', 'DELIVERED', '{"id":"b3da510c-2ee4-392e-8f4e-9458a2c8b249","rule":"job-failed","severity":"critical","state":"resolved","summary":"Job payments failed on east","startedAt":"2026-12-26T11:44:26.147Z","resolvedAt":"2026-12-26T11:44:31.119Z","job":{"name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","cluster":"east"},"cause":"java.io.IOException: Connection refused: payments-db:5432","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"},"runs":[{"id":"1f29defe-7352-3613-93ac-d7d9b87173ba","name":"payments","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","restorePoint":{"status":"verified","path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","kind":"checkpoint","checkpointId":5,"completedAt":"2026-12-26T11:44:20.493Z","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","checkedAt":"2026-12-26T11:44:26.441Z","older":false,"mayBeRunning":false,"reason":null,"command":"flink run -s file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20"}}],"runCount":1,"url":"https://tidewatch.example.com/alerts/b3da510c-2ee4-392e-8f4e-9458a2c8b249","links":[{"title":"What to do","url":"https://tidewatch.example.com/runbook#job-failed"}],"source":"east","storm":null,"muted":null,"acknowledgedAt":"2026-12-26T11:44:27.307Z"}', 1, 'acknowledged', '2026-12-26 08:14:31.119-03:30', '2026-12-26 08:14:46.165-03:30', '2026-12-26 08:14:31.209-03:30', 0, NULL);
INSERT INTO notification.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"notification"', NULL, 'postgres', '2026-12-27 01:29:09.357579', 0, true);
INSERT INTO notification.flyway_schema_history VALUES (1, '1', 'runs alerts and deliveries', 'SQL', 'db/migration/V1__runs_alerts_and_deliveries.sql', -593829655, 'postgres', '2026-12-27 01:29:09.453143', 286, true);
INSERT INTO notification.flyway_schema_history VALUES (2, '2', 'applications and grants', 'SQL', 'db/migration/V2__applications_and_grants.sql', 1324038340, 'postgres', '2026-12-27 01:29:09.975689', 66, true);
INSERT INTO notification.flyway_schema_history VALUES (3, '3', 'health routing and silences', 'SQL', 'db/migration/V3__health_routing_and_silences.sql', -1805734840, 'postgres', '2026-12-27 01:29:10.121865', 142, true);
INSERT INTO notification.flyway_schema_history VALUES (4, '4', 'deployments and batches', 'SQL', 'db/migration/V4__deployments_and_batches.sql', -170250311, 'postgres', '2026-12-27 01:29:10.386564', 44, true);
INSERT INTO notification.flyway_schema_history VALUES (5, '5', 'what the dashboard reads', 'SQL', 'db/migration/V5__what_the_dashboard_reads.sql', -436911928, 'postgres', '2026-12-27 01:29:10.533531', 69, true);
INSERT INTO notification.flyway_schema_history VALUES (6, '6', 'cheaper snapshots', 'SQL', 'db/migration/V6__cheaper_snapshots.sql', -938559699, 'postgres', '2026-12-27 01:29:10.690218', 4, true);
INSERT INTO notification.heartbeat VALUES (-1, '{"service":"archive-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.010Z"}', '2026-12-26 08:14:41.042-03:30');
INSERT INTO notification.heartbeat VALUES (1, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (3, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (5, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (7, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (0, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (2, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (4, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (6, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.952-03:30');
INSERT INTO notification.heartbeat VALUES (10, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.973-03:30');
INSERT INTO notification.heartbeat VALUES (11, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.974-03:30');
INSERT INTO notification.heartbeat VALUES (9, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.996-03:30');
INSERT INTO notification.heartbeat VALUES (8, '{"service":"poller-service","blindSpots":[],"observedAt":"2026-12-26T11:44:41.902Z"}', '2026-12-26 08:14:41.999-03:30');
INSERT INTO notification.job VALUES ('8afa20e3-5aa9-3781-9e34-ad734265a1cf', 'east', '订单同步 Größe "β" 🚀', '', 'a2ce5629-aa26-38de-bbad-851f1ab2968c', 'FAILED', 'archives:done');
INSERT INTO notification.job VALUES ('282c6835-45a2-39c6-95d7-5efcf10de7ed', 'east', '订单 🚀', '', 'f5779217-1c7f-3db7-af72-2e35635e53a6', 'RUNNING', 'east');
INSERT INTO notification.job VALUES ('c8f3ff89-597a-39ff-8d61-35a9410d036f', 'east', 'payments', '', '2c2fa717-547e-35c7-80a4-697b1c88d422', 'RUNNING', 'east');
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 8, 5, 1798285481917);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.restore-points', 0, 0, 1798285466732);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.archives', 0, 2, 1798285472298);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 0, 5, 1798285481906);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 2, 5, 1798285481910);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 4, 5, 1798285481915);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 6, 13, 1798285481916);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 1, 5, 1798285481907);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 3, 5, 1798285481910);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 5, 5, 1798285481915);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 7, 5, 1798285481916);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 10, 5, 1798285481917);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 11, 12, 1798285481917);
INSERT INTO notification."position" VALUES ('dump_1469708010060406488.jobs', 9, 5, 1798285481917);
INSERT INTO notification.restore_check VALUES ('af100b82-2e20-47bf-a9fa-377ccef9a7a4', '1f29defe-7352-3613-93ac-d7d9b87173ba', 'FAILED', '2026-12-26 08:14:26.28-03:30', '{"requestId":"af100b82-2e20-47bf-a9fa-377ccef9a7a4","runId":"1f29defe-7352-3613-93ac-d7d9b87173ba","jobId":"a818a0dd086a40a7a4dc0fcbbac632fd","runState":"FAILED","requestedAt":"2026-12-26T11:44:26.280Z","status":"verified","snapshot":{"kind":"checkpoint","checkpointId":5,"path":"file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20","completedAt":"2026-12-26T11:44:20.493Z","discarded":false},"snapshotRunId":"1f29defe-7352-3613-93ac-d7d9b87173ba","older":false,"reason":null,"uses":["file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd"],"footprint":null,"checkedAt":"2026-12-26T11:44:26.441Z"}');
INSERT INTO notification.run VALUES ('a2ce5629-aa26-38de-bbad-851f1ab2968c', '8afa20e3-5aa9-3781-9e34-ad734265a1cf', 'archives:done', 'c3200f55280f44addc9d8fac0558f0d6', '订单同步 Größe "β" 🚀', 'FAILED', 0, 0, '2026-12-25 13:35:50.407-03:30', '2026-12-25 13:35:50.407-03:30', '2026-12-25 13:36:11.614-03:30', '{"at": "2026-12-25T17:06:11.558Z", "trace": "org.apache.flink.runtime.JobException: Recovery is suppressed by NoRestartBackoffTimeStrategy\n\tat org.apache.flink.runtime.executiongraph.failover.ExecutionFailureHandler.handleFailure(ExecutionFailureHandler.java:219)\n\tat org.apache.flink.runtime.executiongraph.failover.ExecutionFailureHandler.handleFailureAndReport(ExecutionFailureHandler.java:166)\n\tat org.apache.flink.runtime.executiongraph.failover.ExecutionFailureHandler.getFailureHandlingResult(ExecutionFailureHandler.java:121)\n\tat org.apache.flink.runtime.scheduler.DefaultScheduler.recordTaskFailure(DefaultScheduler.java:281)\n\tat org.apache.flink.runtime.scheduler.DefaultScheduler.handleTaskFailure(DefaultScheduler.java:272)\n\tat org.apache.flink.runtime.scheduler.DefaultScheduler.onTaskFailed(DefaultScheduler.java:265)\n\tat org.apache.flink.runtime.scheduler.SchedulerBase.onTaskExecutionStateUpdate(SchedulerBase.java:788)\n\tat org.apache.flink.runtime.scheduler.SchedulerBase.updateTaskExecutionState(SchedulerBase.java:765)\n\tat org.apache.flink.runtime.scheduler.SchedulerNG.updateTaskExecutionState(SchedulerNG.java:83)\n\tat org.apache.flink.runtime.jobmaster.JobMaster.updateTaskExecutionState(JobMaster.java:515)\n\tat jdk.internal.reflect.GeneratedMethodAccessor20.invoke(Unknown Source)\n\tat java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)\n\tat java.base/java.lang.reflect.Method.invoke(Method.java:569)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.lambda$handleRpcInvocation$1(PekkoRpcActor.java:318)\n\tat org.apache.flink.runtime.concurrent.ClassLoadingUtils.runWithContextClassLoader(ClassLoadingUtils.java:83)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.handleRpcInvocation(PekkoRpcActor.java:316)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.handleRpcMessage(PekkoRpcActor.java:229)\n\tat org.apache.flink.runtime.rpc.pekko.FencedPekkoRpcActor.handleRpcMessage(FencedPekkoRpcActor.java:88)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.handleMessage(PekkoRpcActor.java:174)\n\tat org.apache.pekko.japi.pf.UnitCaseStatement.apply(CaseStatements.scala:33)\n\tat org.apache.pekko.japi.pf.UnitCaseStatement.apply(CaseStatements.scala:29)\n\tat scala.PartialFunction.applyOrElse(PartialFunction.scala:127)\n\tat scala.PartialFunction.applyOrElse$(PartialFunction.scala:126)\n\tat org.apache.pekko.japi.pf.UnitCaseStatement.applyOrElse(CaseStatements.scala:29)\n\tat scala.PartialFunction$OrElse.applyOrElse(PartialFunction.scala:175)\n\tat scala.PartialFunction$OrElse.applyOrElse(PartialFunction.scala:176)\n\tat scala.PartialFunction$OrElse.applyOrElse(PartialFunction.scala:176)\n\tat org.apache.pekko.actor.Actor.aroundReceive(Actor.scala:547)\n\tat org.apache.pekko.actor.Actor.aroundReceive$(Actor.scala:545)\n\tat org.apache.pekko.actor.AbstractActor.aroundReceive(AbstractActor.scala:229)\n\tat org.apache.pekko.actor.ActorCell.receiveMessage(ActorCell.scala:590)\n\tat org.apache.pekko.actor.ActorCell.invoke(ActorCell.scala:557)\n\tat org.apache.pekko.dispatch.Mailbox.processMailbox(Mailbox.scala:272)\n\tat org.apache.pekko.dispatch.Mailbox.run(Mailbox.scala:233)\n\tat org.apache.pekko.dispatch.Mailbox.exec(Mailbox.scala:245)\n\tat java.base/java.util.concurrent.ForkJoinTask.doExec(ForkJoinTask.java:373)\n\tat java.base/java.util.concurrent.ForkJoinPool$WorkQueue.topLevelExec(ForkJoinPool.java:1182)\n\tat java.base/java.util.concurrent.ForkJoinPool.scan(ForkJoinPool.java:1655)\n\tat java.base/java.util.concurrent.ForkJoinPool.runWorker(ForkJoinPool.java:1622)\n\tat java.base/java.util.concurrent.ForkJoinWorkerThread.run(ForkJoinWorkerThread.java:165)\nCaused by: java.lang.RuntimeException: Could not process order 194\n\tat example.ScenarioJob$Counter.run(ScenarioJob.java:91)\n\tat org.apache.flink.streaming.api.operators.StreamSource.run(StreamSource.java:113)\n\tat org.apache.flink.streaming.api.operators.StreamSource.run(StreamSource.java:71)\n\tat org.apache.flink.streaming.runtime.tasks.SourceStreamTask$LegacySourceFunctionThread.run(SourceStreamTask.java:338)\nCaused by: java.lang.IllegalStateException: Lookup failed\n\t... 4 more\nCaused by: java.io.IOException: 连接被拒绝: Größe überschritten 💥\nsecond line <b>&</b>\n\t... 4 more\n", "summary": "java.io.IOException: 连接被拒绝: Größe überschritten 💥\nsecond line <b>&</b>"}', '{"restored": null, "savepoint": null, "checkpoint": {"kind": "checkpoint", "path": "file:/tmp/flink-data/1.20.5/checkpoints/c3200f55280f44addc9d8fac0558f0d6/chk-20", "discarded": false, "completedAt": "2026-12-25T17:06:11.411Z", "checkpointId": 20}}', false, '2026-12-26 08:14:11.229-03:30', '2026-12-26 08:14:11.229-03:30', true, false, '{"load": null, "starved": false, "changedAt": null, "streaming": null, "checkpoints": null, "checkpointing": null}', NULL, false, NULL, true);
INSERT INTO notification.run VALUES ('f5779217-1c7f-3db7-af72-2e35635e53a6', '282c6835-45a2-39c6-95d7-5efcf10de7ed', 'east', 'd6f42c45fd32466e937bac304a0bb9f2', '订单 🚀', 'RUNNING', 0, 0, '2026-12-26 08:14:20.509-03:30', '2026-12-26 08:14:20.509-03:30', NULL, NULL, '{"restored": null, "savepoint": null, "checkpoint": {"kind": "checkpoint", "path": "hdfs://lake/checkpoints/d6f42c45fd32466e937bac304a0bb9f2/chk-20", "discarded": false, "completedAt": "2026-12-26T11:44:20.509Z", "checkpointId": 20}}', false, '2026-12-26 08:14:22.651-03:30', '2026-12-26 08:14:22.651-03:30', true, false, '{"load": null, "starved": false, "changedAt": "2026-12-26T11:44:20.509Z", "streaming": null, "checkpoints": {"bytes": 423, "failure": null, "overdueAt": null, "durationMs": 34, "failedInARow": 0}, "checkpointing": {"inMemory": false, "retained": true, "timeoutMs": 600000, "intervalMs": 30000}}', '{"sizes": [], "strain": null, "restarts": {"seen": 0, "count": 0, "times": [], "baseline": "2026-12-26T11:44:20.509Z"}, "idleSince": null, "quietSince": "2026-12-26T11:44:22.651Z"}', false, NULL, false);
INSERT INTO notification.run VALUES ('1f29defe-7352-3613-93ac-d7d9b87173ba', 'c8f3ff89-597a-39ff-8d61-35a9410d036f', 'east', 'a818a0dd086a40a7a4dc0fcbbac632fd', 'payments', 'FAILED', 0, 0, '2026-12-26 08:14:20.493-03:30', '2026-12-26 08:14:20.493-03:30', '2026-12-26 08:14:25.339-03:30', '{"at": "2026-12-25T17:06:11.558Z", "trace": "org.apache.flink.runtime.JobException: Recovery is suppressed by NoRestartBackoffTimeStrategy\n\tat org.apache.flink.runtime.executiongraph.failover.ExecutionFailureHandler.handleFailure(ExecutionFailureHandler.java:219)\n\tat org.apache.flink.runtime.executiongraph.failover.ExecutionFailureHandler.handleFailureAndReport(ExecutionFailureHandler.java:166)\n\tat org.apache.flink.runtime.executiongraph.failover.ExecutionFailureHandler.getFailureHandlingResult(ExecutionFailureHandler.java:121)\n\tat org.apache.flink.runtime.scheduler.DefaultScheduler.recordTaskFailure(DefaultScheduler.java:281)\n\tat org.apache.flink.runtime.scheduler.DefaultScheduler.handleTaskFailure(DefaultScheduler.java:272)\n\tat org.apache.flink.runtime.scheduler.DefaultScheduler.onTaskFailed(DefaultScheduler.java:265)\n\tat org.apache.flink.runtime.scheduler.SchedulerBase.onTaskExecutionStateUpdate(SchedulerBase.java:788)\n\tat org.apache.flink.runtime.scheduler.SchedulerBase.updateTaskExecutionState(SchedulerBase.java:765)\n\tat org.apache.flink.runtime.scheduler.SchedulerNG.updateTaskExecutionState(SchedulerNG.java:83)\n\tat org.apache.flink.runtime.jobmaster.JobMaster.updateTaskExecutionState(JobMaster.java:515)\n\tat jdk.internal.reflect.GeneratedMethodAccessor20.invoke(Unknown Source)\n\tat java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)\n\tat java.base/java.lang.reflect.Method.invoke(Method.java:569)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.lambda$handleRpcInvocation$1(PekkoRpcActor.java:318)\n\tat org.apache.flink.runtime.concurrent.ClassLoadingUtils.runWithContextClassLoader(ClassLoadingUtils.java:83)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.handleRpcInvocation(PekkoRpcActor.java:316)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.handleRpcMessage(PekkoRpcActor.java:229)\n\tat org.apache.flink.runtime.rpc.pekko.FencedPekkoRpcActor.handleRpcMessage(FencedPekkoRpcActor.java:88)\n\tat org.apache.flink.runtime.rpc.pekko.PekkoRpcActor.handleMessage(PekkoRpcActor.java:174)\n\tat org.apache.pekko.japi.pf.UnitCaseStatement.apply(CaseStatements.scala:33)\n\tat org.apache.pekko.japi.pf.UnitCaseStatement.apply(CaseStatements.scala:29)\n\tat scala.PartialFunction.applyOrElse(PartialFunction.scala:127)\n\tat scala.PartialFunction.applyOrElse$(PartialFunction.scala:126)\n\tat org.apache.pekko.japi.pf.UnitCaseStatement.applyOrElse(CaseStatements.scala:29)\n\tat scala.PartialFunction$OrElse.applyOrElse(PartialFunction.scala:175)\n\tat scala.PartialFunction$OrElse.applyOrElse(PartialFunction.scala:176)\n\tat scala.PartialFunction$OrElse.applyOrElse(PartialFunction.scala:176)\n\tat org.apache.pekko.actor.Actor.aroundReceive(Actor.scala:547)\n\tat org.apache.pekko.actor.Actor.aroundReceive$(Actor.scala:545)\n\tat org.apache.pekko.actor.AbstractActor.aroundReceive(AbstractActor.scala:229)\n\tat org.apache.pekko.actor.ActorCell.receiveMessage(ActorCell.scala:590)\n\tat org.apache.pekko.actor.ActorCell.invoke(ActorCell.scala:557)\n\tat org.apache.pekko.dispatch.Mailbox.processMailbox(Mailbox.scala:272)\n\tat org.apache.pekko.dispatch.Mailbox.run(Mailbox.scala:233)\n\tat org.apache.pekko.dispatch.Mailbox.exec(Mailbox.scala:245)\n\tat java.base/java.util.concurrent.ForkJoinTask.doExec(ForkJoinTask.java:373)\n\tat java.base/java.util.concurrent.ForkJoinPool$WorkQueue.topLevelExec(ForkJoinPool.java:1182)\n\tat java.base/java.util.concurrent.ForkJoinPool.scan(ForkJoinPool.java:1655)\n\tat java.base/java.util.concurrent.ForkJoinPool.runWorker(ForkJoinPool.java:1622)\n\tat java.base/java.util.concurrent.ForkJoinWorkerThread.run(ForkJoinWorkerThread.java:165)\nCaused by: java.lang.RuntimeException: Could not process order 194\n\tat example.ScenarioJob$Counter.run(ScenarioJob.java:91)\n\tat org.apache.flink.streaming.api.operators.StreamSource.run(StreamSource.java:113)\n\tat org.apache.flink.streaming.api.operators.StreamSource.run(StreamSource.java:71)\n\tat org.apache.flink.streaming.runtime.tasks.SourceStreamTask$LegacySourceFunctionThread.run(SourceStreamTask.java:338)\nCaused by: java.lang.IllegalStateException: Lookup failed\n\t... 4 more\nCaused by: java.io.IOException: Connection refused: payments-db:5432\n\t... 4 more\n", "summary": "java.io.IOException: Connection refused: payments-db:5432"}', '{"restored": null, "savepoint": null, "checkpoint": {"kind": "checkpoint", "path": "file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20", "discarded": false, "completedAt": "2026-12-26T11:44:20.493Z", "checkpointId": 20}}', false, '2026-12-26 08:14:22.651-03:30', '2026-12-26 08:14:25.89-03:30', true, false, '{"load": null, "starved": false, "changedAt": "2026-12-26T11:44:25.339Z", "streaming": null, "checkpoints": {"bytes": 423, "failure": null, "overdueAt": null, "durationMs": 34, "failedInARow": 0}, "checkpointing": {"inMemory": false, "retained": true, "timeoutMs": 600000, "intervalMs": 30000}}', NULL, false, NULL, false);
INSERT INTO notification.run VALUES ('2c2fa717-547e-35c7-80a4-697b1c88d422', 'c8f3ff89-597a-39ff-8d61-35a9410d036f', 'east', '7752520004264fbbb4d15844a6e5ee67', 'payments', 'RUNNING', 0, 0, '2026-12-26 08:14:28.486-03:30', '2026-12-26 08:14:28.486-03:30', NULL, NULL, '{"restored": null, "savepoint": null, "checkpoint": {"kind": "checkpoint", "path": "hdfs://lake/checkpoints/7752520004264fbbb4d15844a6e5ee67/chk-20", "discarded": false, "completedAt": "2026-12-26T11:44:28.486Z", "checkpointId": 20}}', false, '2026-12-26 08:14:29.032-03:30', '2026-12-26 08:14:29.032-03:30', true, false, '{"load": null, "starved": false, "changedAt": "2026-12-26T11:44:28.486Z", "streaming": null, "checkpoints": {"bytes": 423, "failure": null, "overdueAt": null, "durationMs": 34, "failedInARow": 0}, "checkpointing": {"inMemory": false, "retained": true, "timeoutMs": 600000, "intervalMs": 30000}}', '{"sizes": [], "strain": null, "restarts": {"seen": 0, "count": 0, "times": [], "baseline": "2026-12-26T11:44:28.486Z"}, "idleSince": null, "quietSince": "2026-12-26T11:44:29.032Z"}', false, NULL, false);
INSERT INTO notification.shard VALUES (-1, 0, '1969-12-31 20:30:00-03:30', 1798285481010, '2026-12-26 08:14:41.01-03:30');
INSERT INTO notification.shard VALUES (1, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (3, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (5, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (7, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (0, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (2, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (4, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (6, 1, '2026-12-26 08:14:19.425-03:30', 13, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (10, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (11, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (9, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.shard VALUES (8, 1, '2026-12-26 08:14:19.425-03:30', 5, '2026-12-26 08:14:41.902-03:30');
INSERT INTO notification.silence VALUES ('8c489127-ca71-45c2-a7fc-803c81bf6c68', '{"job": "backfill"}', 'Upgrade', NULL, '2026-12-26 08:14:27.419-03:30', '2026-12-26 09:14:27.419-03:30', NULL);
INSERT INTO notification.snapshot VALUES ('a2ce5629-aa26-38de-bbad-851f1ab2968c', '2026-12-25 13:36:11.411-03:30', 'CHECKPOINT', 20, 'file:/tmp/flink-data/1.20.5/checkpoints/c3200f55280f44addc9d8fac0558f0d6/chk-20', NULL, NULL);
INSERT INTO notification.snapshot VALUES ('1f29defe-7352-3613-93ac-d7d9b87173ba', '2026-12-26 08:14:20.493-03:30', 'CHECKPOINT', 20, 'file:/state/checkpoints/a818a0dd086a40a7a4dc0fcbbac632fd/chk-20', 423, 34);
INSERT INTO notification.snapshot VALUES ('f5779217-1c7f-3db7-af72-2e35635e53a6', '2026-12-26 08:14:20.509-03:30', 'CHECKPOINT', 20, 'hdfs://lake/checkpoints/d6f42c45fd32466e937bac304a0bb9f2/chk-20', 423, 34);
INSERT INTO notification.snapshot VALUES ('2c2fa717-547e-35c7-80a4-697b1c88d422', '2026-12-26 08:14:28.486-03:30', 'CHECKPOINT', 20, 'hdfs://lake/checkpoints/7752520004264fbbb4d15844a6e5ee67/chk-20', 423, 34);
INSERT INTO notification.source VALUES ('east', '2026-12-26 08:14:19.425-03:30');
SELECT pg_catalog.setval('archive.outbox_number_seq', 3, true);
SELECT pg_catalog.setval('notification.alert_event_number_seq', 8, true);
SELECT pg_catalog.setval('notification.delivery_number_seq', 6, true);
ALTER TABLE ONLY archive.archive
    ADD CONSTRAINT archive_directory_path_key UNIQUE (directory, path);
ALTER TABLE ONLY archive.archive
    ADD CONSTRAINT archive_pkey PRIMARY KEY (id);
ALTER TABLE ONLY archive.block
    ADD CONSTRAINT block_pkey PRIMARY KEY (archive, number);
ALTER TABLE ONLY archive.directory
    ADD CONSTRAINT directory_pkey PRIMARY KEY (name);
ALTER TABLE ONLY archive.file
    ADD CONSTRAINT file_pkey PRIMARY KEY (directory, path);
ALTER TABLE ONLY archive.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY archive.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (number);
ALTER TABLE ONLY archive.route_page
    ADD CONSTRAINT route_page_pkey PRIMARY KEY (archive, number);
ALTER TABLE ONLY notification.alert_event
    ADD CONSTRAINT alert_event_pkey PRIMARY KEY (alert, number);
ALTER TABLE ONLY notification.alert
    ADD CONSTRAINT alert_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.audience
    ADD CONSTRAINT audience_pkey PRIMARY KEY (alert, receiver);
ALTER TABLE ONLY notification.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (run, "time");
ALTER TABLE ONLY notification.cluster
    ADD CONSTRAINT cluster_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.delivery
    ADD CONSTRAINT delivery_alert_receiver_alert_state_round_key UNIQUE (alert, receiver, alert_state, round);
ALTER TABLE ONLY notification.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY notification.heartbeat
    ADD CONSTRAINT heartbeat_pkey PRIMARY KEY (shard);
ALTER TABLE ONLY notification.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.pace
    ADD CONSTRAINT pace_pkey PRIMARY KEY (receiver);
ALTER TABLE ONLY notification."position"
    ADD CONSTRAINT position_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY notification.restore_check
    ADD CONSTRAINT restore_check_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.shard
    ADD CONSTRAINT shard_pkey PRIMARY KEY (number);
ALTER TABLE ONLY notification.silence
    ADD CONSTRAINT silence_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notification.snapshot
    ADD CONSTRAINT snapshot_pkey PRIMARY KEY (run, completed_at, kind);
ALTER TABLE ONLY notification.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (name);
ALTER TABLE ONLY notification.token_grant
    ADD CONSTRAINT token_grant_pkey PRIMARY KEY (name);
CREATE INDEX archive_by_end ON archive.archive USING btree (kind, ended_at, id);
CREATE INDEX archive_by_key ON archive.archive USING btree (key, kind, ended_at, id);
CREATE INDEX file_due ON archive.file USING btree (directory, modified_at DESC) WHERE (due_at IS NOT NULL);
CREATE INDEX flyway_schema_history_s_idx ON archive.flyway_schema_history USING btree (success);
CREATE INDEX alert_by_end ON notification.alert USING btree (resolved_at) WHERE (resolved_at IS NOT NULL);
CREATE INDEX alert_by_rule ON notification.alert USING btree (rule, started_at, id);
CREATE INDEX alert_by_run ON notification.alert USING gin (runs) WITH (fastupdate=off);
CREATE INDEX alert_by_start ON notification.alert USING btree (started_at, id);
CREATE INDEX alert_event_of_receivers ON notification.alert_event USING btree (at) WHERE (receiver IS NOT NULL);
CREATE INDEX alert_firing ON notification.alert USING btree (started_at, id) WHERE ((resolved_at IS NULL) AND (severity <> 'INFO'::text));
CREATE INDEX alert_held ON notification.alert USING btree (held_until) WHERE (held_until IS NOT NULL);
CREATE INDEX alert_open ON notification.alert USING btree (cluster) WHERE (resolved_at IS NULL);
CREATE UNIQUE INDEX alert_open_once ON notification.alert USING btree (rule, subject) WHERE (resolved_at IS NULL);
CREATE INDEX alert_to_review ON notification.alert USING btree (review_at) WHERE ((resolved_at IS NULL) AND (review_at IS NOT NULL));
CREATE INDEX audience_by_storm ON notification.audience USING btree (storm) WHERE (storm IS NOT NULL);
CREATE INDEX audience_by_time ON notification.audience USING btree (first_at);
CREATE INDEX batch_by_time ON notification.batch USING btree ("time");
CREATE INDEX cluster_watched ON notification.cluster USING btree (shard) WHERE ((ending IS NULL) AND (NOT removed));
CREATE INDEX delivery_by_creation ON notification.delivery USING btree (created_at, id);
CREATE INDEX delivery_due ON notification.delivery USING btree (receiver, due_at) WHERE (state = 'PENDING'::text);
CREATE INDEX flyway_schema_history_s_idx ON notification.flyway_schema_history USING btree (success);
CREATE INDEX job_by_name ON notification.job USING btree (name, id);
CREATE INDEX job_by_scope ON notification.job USING hash (scope) WHERE (scope <> ''::text);
CREATE INDEX restore_check_by_run ON notification.restore_check USING btree (run, requested_at);
CREATE INDEX run_by_cluster ON notification.run USING btree (cluster, started_at, id);
CREATE INDEX run_by_engine_job_id ON notification.run USING btree (engine_job_id, cluster);
CREATE INDEX run_by_job ON notification.run USING btree (job, started_at, id);
CREATE INDEX run_by_name ON notification.run USING btree (name);
CREATE INDEX run_by_start ON notification.run USING btree (started_at, id);
CREATE INDEX run_by_state ON notification.run USING btree (state, started_at, id);
CREATE INDEX run_idle ON notification.run USING btree (cluster) WHERE idle;
CREATE INDEX run_live ON notification.run USING btree (cluster) WHERE (ended_at IS NULL);
CREATE INDEX run_owing_alert ON notification.run USING btree (cluster) WHERE owes_alert;
CREATE INDEX snapshot_by_time ON notification.snapshot USING btree (completed_at);
ALTER TABLE ONLY archive.file
    ADD CONSTRAINT file_directory_fkey FOREIGN KEY (directory) REFERENCES archive.directory(name);
ALTER TABLE ONLY notification.alert
    ADD CONSTRAINT alert_cluster_fkey FOREIGN KEY (cluster) REFERENCES notification.cluster(id);
ALTER TABLE ONLY notification.alert_event
    ADD CONSTRAINT alert_event_alert_fkey FOREIGN KEY (alert) REFERENCES notification.alert(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification.audience
    ADD CONSTRAINT audience_alert_fkey FOREIGN KEY (alert) REFERENCES notification.alert(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification.batch
    ADD CONSTRAINT batch_run_fkey FOREIGN KEY (run) REFERENCES notification.run(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification.delivery
    ADD CONSTRAINT delivery_alert_fkey FOREIGN KEY (alert) REFERENCES notification.alert(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification.restore_check
    ADD CONSTRAINT restore_check_run_fkey FOREIGN KEY (run) REFERENCES notification.run(id) ON DELETE CASCADE;
ALTER TABLE ONLY notification.run
    ADD CONSTRAINT run_cluster_fkey FOREIGN KEY (cluster) REFERENCES notification.cluster(id);
ALTER TABLE ONLY notification.run
    ADD CONSTRAINT run_job_fkey FOREIGN KEY (job) REFERENCES notification.job(id);
