alter database postgres set enable_seqscan = off;  -- young tables must not get a plan cached that scans them
alter database postgres set jit = off;
create table questions(id int primary key, skill int, answer int);
create table prereqs(skill int, needs int);
create table submissions(id text primary key, student int, score int, status text);
create table answers(sub text references submissions, question int, choice int, correct bool,
                     primary key(sub, question));
create table evidence(sub text, question int, student int, skill int, correct bool,
                      primary key(sub, question));
create table mastery(student int, skill int, theta float, n int, primary key(student, skill));
create table gaps(sub text primary key, skills text);
create table recs(sub text primary key, skill int);
create table workflows(id text primary key, done int default 0, at timestamptz default clock_timestamp());
create index on workflows(done, at) where done < 5;
create table steps(wf text, step int, at timestamptz default now(), primary key(wf, step));
insert into questions select i, i % 50, i % 4 from generate_series(0, 499) i;
insert into prereqs select i, i - 1 from generate_series(1, 49) i;
