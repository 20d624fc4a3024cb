// A pass of the bot as a Jenkins pipeline, from a repository that holds ojbisect.yaml.
pipeline {
    // One machine, because its state folder is the bot's memory.
    agent { label 'ojbisect' }
    triggers { cron('H 2 * * *') }
    options { disableConcurrentBuilds() }
    environment {
        GITHUB_TOKEN = credentials('ojbisect-github-token')
        // Outside the workspace, which Jenkins may wipe.
        OJBISECT_STATE = '/var/lib/ojbisect'
    }
    stages {
        stage('Triage') {
            steps { sh 'ojbisect triage --post' }
        }
    }
    post {
        always {
            sh 'cp "$OJBISECT_STATE/digest.md" .'
            archiveArtifacts 'digest.md'
        }
    }
}
